"""Convert a decimal number in compiled code, to the same bits as Python's `float`.

The rare hard ones are declined: over 19 digits, extreme exponents, and values all but halfway
between two floats.
"""

import numpy as np

from fastga.jit import inline

_ZERO, _PLUS, _MINUS, _E = b"0+-e"
_LOWER_CASE = 0x20
_POWERS = np.array([float(10**k) for k in range(23)])  # all that float64 holds exactly
_TEN, _FULL = np.uint64(10), np.uint64(10**18)  # a significand that has no room for a digit
_SPLITTER = 2.0**27 + 1
_DOUBT = 1e-9  # far more than the relative error of a correction that matters


@inline
def byte(data: np.ndarray, at: int) -> int:
    """An unsigned index spares the test for a negative one."""
    return np.int64(data[np.uint64(at)])  # type: ignore[return-value]


@inline
def read_number(data: np.ndarray, at: int, mark: int) -> tuple[float, int]:
    """The number that starts at `at`, or NaN, and where it ends. `mark` is the decimal mark."""
    sign, first = _sign(data, at)
    significand, at = _digits(data, first, np.uint64(0))
    whole, power = at - first, 0
    if byte(data, at) == mark:
        first = at + 1
        significand, at = _digits(data, first, significand)
        power = first - at
    if whole == power == 0:
        return np.nan, at
    if byte(data, at) | _LOWER_CASE == _E:
        direction, first = _sign(data, at + 1)
        exponent, at = _digits(data, first, np.uint64(0))
        if not 0 < at - first < 4:
            return np.nan, at
        power += direction * int(np.int64(exponent))
    return sign * _scaled(significand, power), at


@inline
def _sign(data: np.ndarray, at: int) -> tuple[int, int]:
    negative = byte(data, at) == _MINUS
    return 1 - 2 * negative, at + (negative | (byte(data, at) == _PLUS))


@inline
def _digits(data: np.ndarray, at: int, value: np.uint64) -> tuple[np.uint64, int]:
    """`value` with the digits that fit appended, and where they end."""
    while np.uint64(byte(data, at) - _ZERO) < _TEN and value < _FULL:
        value, at = _TEN * value + np.uint64(byte(data, at) - _ZERO), at + 1
    return value, at


@inline
def _scaled(significand: np.uint64, power: int) -> float:
    """significand × 10^power, correctly rounded, or NaN if that is in doubt."""
    if abs(power) >= len(_POWERS):
        return np.nan
    head, scale = float(significand), _POWERS[abs(power)]
    value: float = head / scale if power < 0 else head * scale
    if head < 2.0**53:  # one operation on two exact numbers
        return value
    tail = float(np.uint64(significand - np.uint64(head)).view(np.int64))
    if power < 0:
        rest = (head - value * scale - _product_error(value, scale) + tail) / scale
    else:
        rest = _product_error(head, scale) + tail * scale
    low: float = value + rest * (1 - _DOUBT)
    return low if low == value + rest * (1 + _DOUBT) else np.nan


@inline
def _product_error(a: float, b: float) -> float:
    """Exactly what rounding takes from a × b: Dekker's product, from the halves of each."""
    a1, b1 = _SPLITTER * a - (_SPLITTER * a - a), _SPLITTER * b - (_SPLITTER * b - b)
    a2, b2 = a - a1, b - b1
    return a1 * b1 - a * b + a1 * b2 + a2 * b1 + a2 * b2
