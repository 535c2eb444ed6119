"""Write extremes.json: binomial and hypergeometric tails by direct summation at 60 digits."""

import json
import math
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Decimal, getcontext
from pathlib import Path

getcontext().prec, getcontext().Emin, getcontext().Emax = 60, MIN_EMIN, MAX_EMAX
ONE, TINY = Decimal(1), Decimal("1e-32")
BERNOULLI = [(1, 6), (-1, 30), (1, 42), (-1, 30), (5, 66), (-691, 2730), (7, 6), (-3617, 510)]


def stirling(n: int) -> Decimal:
    """ln n! up to a constant."""
    x = Decimal(n)
    terms = (a / (b * 2 * j * (2 * j - 1) * x ** (2 * j - 1)) for j, (a, b) in enumerate(BERNOULLI, 1))
    return (x + ONE / 2) * x.ln() - x + sum(terms)


CONSTANT = Decimal(math.factorial(1000)).ln() - stirling(1000)


def ln_choose(n: int, k: int) -> Decimal:
    a, b, c = (Decimal(math.factorial(m)).ln() if m < 300 else stirling(m) + CONSTANT for m in (n, k, n - k))
    return a - b - c


def series(k: int, ratio: Callable[[int], Decimal]) -> Decimal:
    """The masses from k downwards, relative to the first."""
    total = term = ONE
    while term > TINY * total:
        term *= ratio(k)
        total, k = total + term, k - 1
    return total


def binomial(n: int, k: int, p: Decimal, q: Decimal) -> tuple[Decimal, Decimal]:
    """ln P(X <= k) and ln P(X = k)."""
    ln_mass = ln_choose(n, k) + k * p.ln() + (n - k) * q.ln()
    if k > (n + 1) * p:
        return (1 - binomial(n, n - k - 1, q, p)[0].exp()).ln(), ln_mass
    odds = q / p
    return ln_mass + series(k, lambda j: odds * j / (n - j + 1)).ln(), ln_mass


def limit(n: int, k: int, ln_delta: float) -> tuple[Decimal, Decimal]:
    """The p, and 1 - p, with ln P(X <= k) = ln_delta, by Newton's method on the log odds."""
    spread = math.sqrt(1 / (k + 1) + 1 / (n - k))
    x = Decimal(math.log((k + 1) / (n - k)) + spread * math.sqrt(-2 * ln_delta))
    while True:
        p, q = 1 / (1 + (-x).exp()), 1 / (1 + x.exp())
        ln_tail, ln_mass = binomial(n, k, p, q)
        step = (ln_tail - Decimal(ln_delta)) / ((n - k) * p * (ln_mass - ln_tail).exp())
        if abs(step) < Decimal("1e-24"):
            return p, q
        x += step


def hypergeometric(n: int, rest: int, marked: int, k: int) -> Decimal:
    ln_mass = ln_choose(n, k) + ln_choose(rest, marked - k) - ln_choose(n + rest, marked)
    total = series(k, lambda j: Decimal(j * (rest - marked + j)) / ((n - j + 1) * (marked - j + 1)))
    return ln_mass + total.ln()


def main() -> None:
    rows: list[str] = []

    def add(quantity: str, inputs: dict[str, float], **values: Decimal) -> None:
        texts = {name: f"{value:.22g}" for name, value in values.items()}
        rows.append(json.dumps({"quantity": quantity, "inputs": inputs, **texts}))

    for n, k in [(7, 2), (300, 298), (10**4, 15), (10**6, 10**5), (10**9, 4 * 10**8), (2**53, 10**4)]:
        for ln_delta in [math.log(0.999), -0.7, -3.0, -690.0, -1e5]:
            p, q = limit(n, k, ln_delta)
            add("limit", {"n": n, "k": k, "ln_delta": ln_delta}, value=p, one_minus_value=q)
            if float(p) < 1:
                p = Decimal(float(p))
                add("ln_binomial_cdf", {"n": n, "k": k, "p": float(p)}, value=binomial(n, k, p, 1 - p)[0])
    for n, rest in [(1000, 4000), (10**6, 4 * 10**6), (8 * 10**8, 2 * 10**8), (10**4, 10**12)]:
        for share in [0.004, 0.5]:
            for z in [-2, 0, 1, 6, 400]:
                spread = math.sqrt(n * share * (1 - share) * rest / (n + rest))
                marked, k = int(share * (n + rest)), max(0, int(n * share - z * spread))
                inputs: dict[str, float] = {"n": n, "rest": rest, "marked": marked, "k": k}
                add("ln_hypergeometric_cdf", inputs, value=hypergeometric(n, rest, marked, k))
    text = '{"values": [\n' + ",\n".join(dict.fromkeys(rows)) + "\n]}\n"
    Path(__file__).with_suffix(".json").write_text(text)


if __name__ == "__main__":
    main()
