// Draws routes on a Leaflet map. Users' text reaches the page through textContent alone.
function drawRoutes(map, headings, listed) {
  const COLOURS = ["#1f4e8c", "#d1342f", "#1b7f3b", "#8e44ad", "#c76a00", "#00838f", "#b5177a"];
  const MOST_NUMBERS = 150; // with more places in view, only those with room are numbered
  const SHORTEST_LEG = 44; // pixels, for an arrow to fit between two numbers

  const routes = listed.map(([caption, driven, closed, places, track, names, rows], index) => {
    const colour = driven ? COLOURS[index] ?? `hsl(${index * 137.5}, 70%, 35%)` : "#666";
    const path = driven ? track ?? places.concat(closed ? [places[0]] : []) : [];
    const legs = path.slice(1).map((to, k) => [path[k], to]).flatMap(shortWay);
    const line = L.polyline(chained(legs), { color: colour, weight: 3, interactive: false });
    const stops = places.map((place, k) => (
      { place, colour, caption, name: names[k], row: rows[k], start: driven && k === 0 }
    ));
    return { caption, colour, legs, line, stops, onRoads: Boolean(track) };
  });
  const marks = L.layerGroup().addTo(map);

  function element(tag, text, style) {
    const made = document.createElement(tag);
    made.textContent = text;
    Object.assign(made.style, style);
    return made;
  }

  // A leg of over 180 degrees leaves the map, and enters it on the far side.
  function shortWay([from, to]) {
    const turn = 360 * Math.round((to[1] - from[1]) / 360);
    if (!turn) return [[from, to]];
    return [[from, [to[0], to[1] - turn]], [[from[0], from[1] + turn], to]];
  }

  function chained(legs) {
    const lines = [];
    for (const [from, to] of legs) {
      if (lines.at(-1)?.at(-1) === from) lines.at(-1).push(to);
      else lines.push([from, to]);
    }
    return lines;
  }

  function details(stops) {
    const box = element("div", "");
    for (const stop of stops) {
      const table = box.appendChild(element("table", ""));
      if (routes.length > 1) table.append(element("caption", stop.caption, { color: stop.colour }));
      stop.row.forEach((cell, k) => {
        if (cell) table.insertRow().append(element("th", headings[k]), element("td", cell));
      });
    }
    return box;
  }

  // One mark stands for all the stops at a place.
  function markPlace(stops) {
    const first = stops.find((stop) => stop.start) ?? stops[0];
    const counted = first.row[0] === "0" ? [first] : stops; // a depot is stop 0 of each route
    const numbers = [...new Set(counted.map((stop) => stop.row[0] || "×"))];
    const text = numbers.length > 3 ? `${numbers[0]}, …` : numbers.join(", ");
    const html = element("span", text, { color: first.start ? "white" : first.colour });
    html.className = first.start ? "start" : "";
    const icon = L.divIcon({ html, className: "stop", iconSize: [24, 24] });
    const mark = L.marker(first.place, { icon, zIndexOffset: first.start ? 1000 : 0 });
    const names = [...new Set(stops.map((stop) => stop.name))].filter(Boolean).join(", ");
    if (names) mark.bindTooltip(element("span", names), { offset: [12, 0] });
    // The popup belongs to the map, as the marks are replaced when the map moves to show it.
    mark.on("click", () => map.openPopup(details(stops), first.place, { maxHeight: 320 }));
    marks.addLayer(mark);
  }

  // A test that passes only pixels at least `gap` from those that it has passed.
  function spacing(gap) {
    const near = new Set();
    return (pixel) => {
      const { x, y } = pixel.divideBy(gap).floor();
      if (near.has(`${x} ${y}`)) return false;
      for (const i of [x - 1, x, x + 1]) for (const j of [y - 1, y, y + 1]) near.add(`${i} ${j}`);
      return true;
    };
  }

  function markStops(shown, view) {
    const places = new Map();
    for (const stop of shown.flatMap((route) => route.stops)) {
      const key = view.contains(stop.place) && stop.place.join();
      if (key) places.has(key) ? places.get(key).push(stop) : places.set(key, [stop]);
    }
    const hasRoom = spacing(44);
    for (const stops of places.values()) {
      const room = places.size <= MOST_NUMBERS || hasRoom(map.project(stops[0].place));
      if (room || stops.some((stop) => stop.start)) markPlace(stops);
    }
  }

  // An arrow stands halfway along the part of a leg that is in view.
  function markDirections(shown) {
    const hasRoom = spacing(12), view = map.getPixelBounds();
    for (const { legs, colour, onRoads } of shown) {
      let unmarked = 0; // pixels along the roads, whose pieces may all be short
      for (const [from, to] of legs) {
        const [a, b] = L.LineUtil.clipSegment(map.project(from), map.project(to), view) || [];
        const length = a ? a.distanceTo(b) : 0;
        unmarked += length;
        if (onRoads ? unmarked < 3 * SHORTEST_LEG : length < SHORTEST_LEG) continue;
        unmarked = 0;
        const middle = a.multiplyBy(0.55).add(b.multiplyBy(0.45)); // a way back gets its own
        if (!hasRoom(middle)) continue;
        const transform = `rotate(${Math.atan2(b.y - a.y, b.x - a.x)}rad)`;
        const html = element("div", "", { background: colour, transform });
        const icon = L.divIcon({ html, className: "arrow", iconSize: [15, 15] });
        const options = { icon, interactive: false, keyboard: false, zIndexOffset: -1000 };
        marks.addLayer(L.marker(map.unproject(middle), options));
      }
    }
  }

  function redraw() {
    const shown = routes.filter((route) => map.hasLayer(route.line));
    marks.clearLayers();
    markStops(shown, map.getBounds().pad(0.05));
    markDirections(shown);
  }

  function legend() {
    const box = L.DomUtil.create("div", "leaflet-control-layers legend");
    for (const { caption, colour, line } of routes) {
      const label = box.appendChild(element("label", caption, { color: colour }));
      if (routes.length === 1) break;
      const tick = Object.assign(element("input", ""), { type: "checkbox", checked: true });
      tick.onchange = () => {
        tick.checked ? line.addTo(map) : line.remove();
        redraw();
      };
      label.prepend(tick);
    }
    L.DomEvent.disableClickPropagation(box).disableScrollPropagation(box);
    return box;
  }

  const everywhere = routes.flatMap((route) => route.stops.map((stop) => stop.place));
  map.fitBounds(everywhere, { padding: [40, 40], maxZoom: 17, animate: false });
  routes.forEach((route) => route.line.addTo(map));
  Object.assign(L.control(), { onAdd: legend }).addTo(map);
  map.on("moveend", redraw);
  redraw();
}
