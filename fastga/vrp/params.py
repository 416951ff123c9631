"""The tuned numbers of the vehicle routing search, with what each trades.

Effort is counted in the engine's elementary steps, of which an iteration takes some 500.
Temperatures are in typical legs. Those marked "tuned" were compared at 1e8 to 1e9 steps, on every
other X instance and on some of each other kind, most in random factorial designs of 60 to 150 runs.
The rest are estimates.
"""

from fastga.vrp.engine.instance import Moves

MOVES = Moves(
    removed=8.0,  # stops, on average. Tuned: 7 and 10 did alike, 15 worse
    string=10.0,  # the most in one string; this and the next two are the paper's
    split=0.5,  # the share of strings that spare some stops in their middle
    blink=0.01,  # the chance that a place is overlooked
    neighbours=16,  # beside which an insertion is tried. Tuned: 12 and 20 did alike
    reconnect=35.0,  # over 150 plus a route's stops, the chance of a 2-opt or 2-opt* move. Tuned
    reach=2.0,  # an insertion dearer than so many radii tries the ends of other routes. Tuned
    # Over a route's stops, the cross exchanges tried in an iteration. Tuned: 60 did alike on routes
    # of five stops, and 900 worse on those of 23. They gain nothing with windows or "longest".
    exchanges=130.0,
    partners=20,  # the neighbours that one of them tries. Tuned: 12 and 40 did worse
    # In temperatures. With windows, routes that merge while it is hot seldom part again. With
    # prizes it did harm. Tuned on the Gehring and Homberger instances.
    route_bonus=6.0,
)
RELATED = 48  # neighbours that a ruin may reach
DENSE_PLACES = 1200  # up to here a table of distances is quicker than computing them
WAITING = 0.1  # what a wait counts for against travel, in choosing neighbours

# A hotter start finds better structures, but needs more effort to cool. Tuned.
HOT = 1.0
MOST_DETOUR = 20.0  # legs; a cost for each stop beyond this, as of dear vehicles, adds no heat
HOT_EFFORT = 3e6  # on each stop, from which the start is that hot
HOT_POWER = 0.35  # by which it falls below that
SHORT_ROUTE = 8  # stops; longer routes start hotter in proportion. Tuned on Ghent2 and Leuven1
MOST_MELTING = 14.0  # times as hot, at most
TIMED_MELTING = 3.0  # times as hot with windows. Tuned: 2 and 5 did alike, 1 worse
HOTTER = 2.0  # every other member starts so much hotter, since problems differ in what suits them
COLD = 0.025
QUENCH = 0.1  # the share of an annealing in which it falls below that
LOCALITY = 0.5  # the power by which a temperature follows the distance to the neighbours

# The first prices of a typical demand over the capacity, in legs, and of lateness against travel.
# Too low, and the first plan's routes merge; too high, and no rule is ever crossed. Tuned.
LOAD_WEIGHT = 30.0
LEAST_LOAD_WEIGHT = 8.0, 3.0  # so many legs, plus so many times the plan's cost for each stop
TIME_WEIGHT = 25.0
AGILITY = 20.0  # the logarithm of the factor by which a price can fall in one annealing. Tuned
PRIZE_BONUS = 0.4  # early on, or a route is dropped before it is good enough to pay. Tuned
PERSISTENCE = 0.8  # the share of an annealing for which it seeks to fit every stop in
TOLERATED = 0.1, 1.5  # routes that break a rule: at the end of an annealing, and more at its start
TOLERATED_SHARE = 0.05  # of all routes, besides, at its start. Tuned: better than 0

# See `strain`: a share of the longest route at the end, and its factor at first. Tuned.
SOFTNESS = 0.007, 14.0
TOUR_STOPS = 100  # from here, routes that little but their length limits start as TSP tours
TOUR_SHARE = 0.1  # of the time, for those tours, and as much again to choose their sectors
SWEEPS = 8  # first borders that are tried, at most
SWEEP_ROUNDS = 5  # in which the borders move, for each

JOB_EFFORT = 8e6  # some tens of milliseconds, after which the clock and Ctrl-C are seen to
SMALLEST_JOB = 1e5  # below this, a job's set-up outweighs it
FAIR_JOB = 6e5  # from here, the set-up is about a tenth of it
EPOCHS = 12, 40  # in one annealing: at least, and if the jobs are fair. Regions change after each
REGION_STOPS = 1500  # larger regions leave the cache, and smaller ones have more borders
REGION_ROUTES = 3  # at least

# Members cost annealing and repay it in breeding. At 5e8 steps on 300 stops, 1 to 20 did alike;
# at 1e9 on 1,000 stops in long routes, one did best.
MEMBER_EFFORT = 600  # times the square of the stops, the cooling effort that pays for two
MOST_MEMBERS = 32
COOLING_SHARE = 0.35  # of the budget; breeding has the rest
CHILD_EFFORT = 1.4e4  # for each stop of the routes that changed. Tuned: 3e3 and 2e4 did alike
CHILD_HOT = 0.1, 2.0  # most children start near the first, and a few up to the second
CHILD_ROUTES = 10  # that a child takes from its other parent, at most
CHILD_STOPS = 100  # likewise
CHILD_AGILITY = 0.5
CHILD_LEEWAY = 0.25

DEFAULT_EFFORT = 1.1e6  # for each of 100 to 1,000 stops, with no time limit; less for fewer or more
