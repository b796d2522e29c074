"""python -m benchmarks.home [kinds] [rooms] [commands]"""

from argparse import ArgumentParser

from benchmarks.home import commands, rooms


def main() -> None:
    parts = {"kinds": rooms.kinds, "rooms": rooms.objects_by_room, "commands": commands.measure}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--split", default="test", choices=("dev", "test"))
    parser.add_argument("--homes", type=int, default=9, help="to put together from scans")
    parser.add_argument("--failures", action="store_true", help="print each")
    args = parser.parse_args()
    for part in args.parts:
        parts[part](args)


if __name__ == "__main__":
    main()
