"""Print the installed version of everything that the project and its extras need.

`pip freeze` will not do: the ROS wheels also register names that cannot be installed.
"""

from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def main() -> None:
    pending = [Requirement("languagerefer_ros[camera,fast,files,ros,speak,test,train,voice]")]
    visited: set[tuple[str, str]] = set()
    while pending:
        wanted = pending.pop()
        name = canonicalize_name(wanted.name)
        for extra in {"", *wanted.extras}:
            if (name, extra) not in visited:
                visited.add((name, extra))
                needs = map(Requirement, distribution(name).requires or ())
                pending += [n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})]
    print("# Written by `make lock`, for Python 3.14 on Linux x86-64.")
    for found in sorted({name for name, _ in visited} - {"languagerefer-ros"}):
        print(f"{found}=={distribution(found).version.partition('+')[0]}")


if __name__ == "__main__":
    main()
