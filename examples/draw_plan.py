"""Draws plan.svg, the made-up office floor of the README.

python examples/draw_plan.py > examples/plan.svg

Units are hundredths of an inch on a sheet of 17 by 11 inches.
"""

from collections.abc import Iterator
from itertools import pairwise

Point = tuple[float, float]

# Wall devices stand on the origin and point up.
SYMBOLS = {
    "duplex receptacle": '<circle cy="-11" r="7"/><path d="M-2.6 0V-17.5M2.6 0V-17.5"/>',
    "quad receptacle": '<circle cy="-11" r="7"/><path d="M-2.6 0V-21M2.6 0V-21M-10-8.4H10M-10-13.6H10"/>',
    "data outlet": '<path d="M0 0V-4M0-4L-7.5-17H7.5Z"/><path d="M0-4L-7.5-17H0Z" fill="currentColor"/>',
    "troffer": '<path d="M-24-12H24V12H-24ZM-24-5H24M-24 5H24"/>',
    "emergency troffer": '<path d="M-24-12H24V12H-24Z"/><path d="M-24 12L24-12V12Z" fill="currentColor"/>',
    "downlight": '<circle r="8"/><path d="M-12 0H12M0-12V12"/>',
    "exit sign": '<circle r="9"/>'
    '<path d="M0 0L-6.4-6.4A9 9 0 0 0-6.4 6.4L6.4-6.4A9 9 0 0 1 6.4 6.4Z" fill="currentColor"/>',
    "smoke detector": '<path d="M-11 0L-5.5-9.5H5.5L11 0L5.5 9.5H-5.5ZM3-3.5C0-7-5.5-2.5 0 0S0 7-3 3.5"/>',
    "pull station": '<path d="M-8-19H8V-3H-8ZM0 0V-3M-2.5-6V-16H3.5M-2.5-11.5H2"/>',
    "horn strobe": '<path d="M-7-16H7V-3H-7ZM0 0V-3M-7-16L7-3M7-16L-7-3M-3-16L-9-25H9L3-16"/>',
}
ON_WALL = ("receptacle", "outlet", "station", "strobe")
FIRE_ALARM = ("smoke detector", "pull station", "horn strobe")

LEFT, RIGHT, TOP, BOTTOM = 120, 1272, 150, 918
HALL_TOP, HALL_BOTTOM = 438, 534
OFFICES = [120, 312, 504, 696, 888]

underlay: list[str] = []
devices: list[str] = []
notes: list[str] = []


def text(x: float, y: float, words: str, size: float = 8, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size:g}" {style}>{words}</text>'


def place(name: str, x: float, y: float, turn: int = 0, tag: str = "", at: Point = (12, -8)) -> None:
    colour = ' color="#c81e1e"' if name in FIRE_ALARM else ""
    pose = f"translate({x:g} {y:g}) rotate({turn})"
    devices.append(f'<use href="#{name.replace(" ", "-")}" transform="{pose}"{colour}/>')
    if tag:
        notes.append(text(x + at[0], y + at[1], tag, 7))


def circuit(lights: list[Point], reach: float) -> None:
    """Loops of conduit from each light to the next."""
    for (x0, y0), (x1, y1) in pairwise(lights):
        if y0 == y1:
            way = reach if x1 > x0 else -reach
            devices.append(f'<path d="M{x0 + way} {y0}Q{(x0 + x1) / 2} {y0 - 16} {x1 - way} {y1}"/>')
        else:
            devices.append(f'<path d="M{x0} {y0 + 12}Q{x0 + 22} {(y0 + y1) / 2} {x1} {y1 - 12}"/>')


def room(name: str, number: int, box: tuple[int, int, int, int], at: Point, tile: int = 24) -> None:
    x0, y0, x1, y1 = box
    lines = [f"M{x} {y0}V{y1}" for x in range(x0 + tile, x1, tile)]
    lines += [f"M{x0} {y}H{x1}" for y in range(y0 + tile, y1, tile)]
    underlay.append(f'<path d="{"".join(lines)}" stroke="#e3e3e3" stroke-width=".5"/>')
    underlay.append(f'<path d="M{x0} {y0}H{x1}V{y1}H{x0}Z" stroke="#b4b4b4" stroke-width="6"/>')
    notes.append(text(*at, f"{name} {number}", 9, 'text-anchor="middle" fill="#777"'))


def doors(places: list[tuple[float, float, int]]) -> Iterator[str]:
    for x, y, turn in places:
        leaf = '<path d="M0 0H36" stroke="white" stroke-width="12"/><path d="M0 0V-36A36 36 0 0 1 36 0"/>'
        yield f'<g transform="translate({x} {y}) rotate({turn})">{leaf}</g>'


def desk(x: float, y: float, turn: int = 0) -> None:
    shape = '<path d="M-32-15H32V15H-32Z"/><rect x="-10" y="19" width="20" height="18" rx="5"/>'
    underlay.append(f'<g transform="translate({x} {y}) rotate({turn})">{shape}</g>')


def offices() -> None:
    for number, (x0, x1) in enumerate(pairwise(OFFICES)):
        middle = (x0 + x1) / 2
        room("OFFICE", 201 + number, (x0, TOP, x1, HALL_TOP), (middle, 306))
        desk(middle + 14 * (-1) ** number, 272, 180)
        lights = [(middle, 210.0), (middle, 354.0)]
        for light in lights:
            place("troffer", *light, tag="A", at=(27, 19))
        circuit(lights, 24)
        place("duplex receptacle", x0 + 3, 236, 90, f"P-{2 * number + 1}", (8, -12))
        place("data outlet", x0 + 3, 266, 90)
        place("duplex receptacle", x1 - 3, 330 - 18 * (number % 2), 270, f"P-{2 * number + 1}", (-22, -12))
        place("duplex receptacle", x1 - 52, HALL_TOP - 3, 0, f"P-{2 * number + 3}")
        if number != 2:
            place("smoke detector", x1 - 42, 192)


def meeting_room() -> None:
    room("CONFERENCE", 205, (888, TOP, RIGHT, HALL_TOP), (1080, 298))
    underlay.append('<rect x="972" y="258" width="216" height="72" rx="36"/>')
    for x in range(1008, 1160, 36):
        underlay.extend(f'<rect x="{x - 10}" y="{y}" width="20" height="18" rx="5"/>' for y in (236, 334))
    for y in (204.0, 384.0):
        lights = [(float(x), y) for x in range(972, 1200, 72)]
        for light in lights:
            place("downlight", *light, tag="C", at=(9, 16))
        circuit(lights, 12)
    place("quad receptacle", RIGHT - 3, 276, 270, "P-11", (-26, -14))
    place("data outlet", RIGHT - 3, 312, 270)
    place("duplex receptacle", 891, 294, 90, "P-11", (8, -12))
    place("horn strobe", 1230, HALL_TOP - 3, 0, "75CD", (-32, -6))
    place("smoke detector", 1224, 192)


def corridor() -> None:
    room("CORRIDOR", 200, (LEFT, HALL_TOP, RIGHT, HALL_BOTTOM), (696, 522))
    lights = [(float(x), 486.0) for x in range(264, 1200, 144)]
    for number, light in enumerate(lights):
        place("troffer" if number % 3 else "emergency troffer", *light, tag="A", at=(27, 19))
    circuit(lights, 24)
    for x in (336, 768, 1056):
        place("smoke detector", x, 510)
    for x, turn in ((LEFT + 5, 90), (RIGHT - 5, 270)):
        place("pull station", x, 521, turn)
    for x in (186, 1206):
        place("exit sign", x, 486)
    for x in (474, 840):
        place("horn strobe", x, HALL_TOP + 3, 180, "30CD", (12, 12))


def open_office() -> None:
    room("OPEN OFFICE", 206, (LEFT, HALL_BOTTOM, 840, BOTTOM), (480, 574))
    for row, y in enumerate((618.0, 738.0, 858.0)):
        lights = [(float(x), y) for x in range(192, 800, 144)]
        for column, light in enumerate(lights):
            is_emergency = (row, column) in ((0, 1), (2, 3))
            place("emergency troffer" if is_emergency else "troffer", *light, tag="A", at=(27, 19))
        circuit(lights, 24)
    for x in range(264, 800, 144):
        for y in (678, 798):
            desk(x - 15, y, 90)
            desk(x + 15, y, 270)
        place("quad receptacle", x - 14, BOTTOM - 5, 0, f"P-{x // 72 + 10}", (-30, -8))
        place("data outlet", x + 16, BOTTOM - 5)
    for y in (678, 798):
        place("duplex receptacle", LEFT + 5, y, 90, "P-21", (8, -12))
        place("duplex receptacle", 837, y, 270, "P-23", (-24, -12))
    place("smoke detector", 336, 678)
    place("smoke detector", 624, 798)
    place("exit sign", 738, 570)
    place("horn strobe", 600, HALL_BOTTOM + 3, 180, "110CD", (12, 12))


def core() -> None:
    room("BREAK", 207, (840, HALL_BOTTOM, 1080, BOTTOM), (960, 704))
    underlay.append('<path d="M843 882H1077M900 888h44v20h-44z"/><circle cx="912" cy="774" r="22"/>')
    underlay.append('<circle cx="1014" cy="774" r="22"/>')
    lights = [(960.0, y) for y in (618.0, 738.0, 834.0)]
    for light in lights:
        place("troffer", *light, tag="A", at=(27, 19))
    circuit(lights, 24)
    for along in (870, 984, 1038):
        place("duplex receptacle", along, BOTTOM - 5, 0, "GFI")
    place("smoke detector", 1032, 666)
    room("TOILET", 208, (1080, HALL_BOTTOM, RIGHT, 726), (1176, 660), 12)
    underlay.extend(f'<ellipse cx="{x}" cy="702" rx="10" ry="15"/>' for x in (1122, 1176, 1230))
    underlay.append('<path d="M1149 723V672M1203 723V672"/>')
    for along in (1140, 1212):
        place("downlight", along, 618, tag="C", at=(9, 16))
    place("duplex receptacle", RIGHT - 5, 576, 270, "GFI", (-22, -12))
    room("STAIR", 209, (1080, 726, RIGHT, BOTTOM), (1128, 908), 999)
    treads = "".join(f"M{x} 729V915" for x in range(1170, 1270, 12))
    underlay.append(f'<path d="{treads}M1170 822H1268"/>')
    place("emergency troffer", 1134, 834, 90)
    place("pull station", 1083, 880, 90)


def shell() -> None:
    underlay.append(f'<path d="M{LEFT} {TOP}H{RIGHT}V{BOTTOM}H{LEFT}Z" stroke="#9c9c9c" stroke-width="10"/>')
    for x in range(168, 1200, 192):
        underlay.append(f'<path d="M{x} {TOP - 5}h96v10h-96zm0 5h96" fill="white"/>')
    inward = [(x + 18.0, HALL_TOP + 0.0, 0) for x in OFFICES]
    others = [(x, HALL_BOTTOM + 0.0, 180) for x in (190.0, 810.0, 900.0, 1134.0)]
    underlay.extend(doors([*inward, *others, (LEFT, 498, 270), (RIGHT, 462, 90), (1080, 750, 90)]))
    grid = 'stroke-dasharray="18 4 3 4" stroke-width=".5"'
    for name, x in zip("1234", range(LEFT, RIGHT + 1, 384), strict=True):
        underlay.append(f'<path d="M{x} 88V{TOP}M{x} {BOTTOM}V960" {grid}/><circle cx="{x}" cy="72" r="16"/>')
        notes.append(text(x, 77, name, 14, 'text-anchor="middle" fill="#777"'))
    for name, y in zip("ABC", (TOP, HALL_BOTTOM, BOTTOM), strict=True):
        underlay.append(f'<path d="M76 {y}H{LEFT}" {grid}/><circle cx="60" cy="{y}" r="16"/>')
        notes.append(text(60, y + 5, name, 14, 'text-anchor="middle" fill="#777"'))
    underlay.append(f'<path d="M{LEFT} 112H{RIGHT}"/>')
    notes.extend(text(x, 108, "32'-0\"", 9, 'fill="#777"') for x in range(298, RIGHT, 384))


def margin() -> Iterator[str]:
    rows = "".join(f"M1370 {y}H1660" for y in range(90, 570, 48))
    yield f'<path d="M20 20H1680V1080H20ZM1350 20V1080M1370 50H1660V570H1370Z{rows}M1450 90V570"/>'
    yield '<path d="M1350 850H1680M1350 930H1680M1350 1000H1680M1530 1000V1080M120 1018H560"/>'
    notes.append(text(1515, 75, "SYMBOL LEGEND", 13, 'text-anchor="middle"'))
    for row, (name, shape) in enumerate(SYMBOLS.items()):
        y = 114 + 48 * row
        colour = "#c81e1e" if name in FIRE_ALARM else "black"
        drop = 11 if name.endswith(ON_WALL) else 0
        yield f'<g transform="translate(1410 {y + drop})" color="{colour}" stroke="currentColor">{shape}</g>'
        notes.append(text(1464, y + 4, name, 12))
    lines = [
        (620, 13, "GENERAL NOTES"),
        (645, 10, "1. MOUNT RECEPTACLES 18 IN. ABOVE THE FLOOR."),
        (665, 10, "2. FEED EMERGENCY LIGHTS AHEAD OF ANY SWITCH."),
        (685, 10, "3. KEEP DETECTORS 3 FT. FROM SUPPLY DIFFUSERS."),
        (705, 10, "4. AN INVENTED BUILDING. NOT FOR CONSTRUCTION."),
        (896, 18, "MILL LANE OFFICES"),
        (960, 13, "LEVEL 2 POWER, LIGHTING"),
        (980, 13, "AND FIRE ALARM PLAN"),
        (1044, 11, 'SCALE: 1/8" = 1\'-0"'),
    ]
    notes.extend(text(1370, y, words, size) for y, size, words in lines)
    notes.extend([text(1560, 1052, "E-102", 30), text(120, 1010, "LEVEL 2 ELECTRICAL PLAN", 20)])


def main() -> None:
    for part in (offices, meeting_room, corridor, open_office, core, shell):
        part()
    frame = list(margin())
    sheet = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="17in" height="11in" viewBox="0 0 1700 1100"'
        ' font-family="Noto Sans, sans-serif">',
        "<defs>",
        *(f'<g id="{name.replace(" ", "-")}" stroke="currentColor">{shape}</g>' for name, shape in SYMBOLS.items()),
        '</defs><rect width="1700" height="1100" fill="white"/>',
        '<g fill="none" stroke="#a8a8a8" stroke-width=".7">',
        *underlay,
        '</g><g fill="none" stroke="black" stroke-linejoin="round">',
        *devices,
        *frame,
        "</g>",
        *notes,
        "</svg>",
    ]
    print("\n".join(sheet))


if __name__ == "__main__":
    main()
