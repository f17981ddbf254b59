"""Greek letters and their names, shared by the readers and the printers."""

_NAMES = [
    "alpha",
    "beta",
    "gamma",
    "delta",
    "epsilon",
    "zeta",
    "eta",
    "theta",
    "iota",
    "kappa",
    "lambda",
    "mu",
    "nu",
    "xi",
    "omicron",
    "pi",
    "rho",
    "sigma",
    "tau",
    "upsilon",
    "phi",
    "chi",
    "psi",
    "omega",
]

GREEK = dict(zip(_NAMES, "αβγδεζηθικλμνξοπρστυφχψω")) | dict(
    zip(["Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"], "ΓΔΘΛΞΠΣΥΦΨΩ")
)
NAME_OF_GREEK = {letter: name for name, letter in GREEK.items()}
