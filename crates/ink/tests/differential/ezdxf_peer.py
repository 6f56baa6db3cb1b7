"""Writes random DXF files with ezdxf, and draws a file as ezdxf reads it.

    ezdxf_peer.py write FOLDER COUNT
    ezdxf_peer.py draw FILE.dxf OUT.svg LEFT TOP SCALE WIDTH HEIGHT

`draw` prints the text, and leaves it out of the picture.
"""

import random
import sys
from pathlib import Path

import ezdxf
from ezdxf import recover, xclip
from ezdxf.addons.drawing import Frontend, RenderContext, config
from ezdxf.addons.drawing.backend import Backend
from ezdxf.addons.drawing.properties import LayoutProperties
from ezdxf.math import Vec2
from ezdxf.render import mleader

WORDS = {"cp1252": "Tür", "cp1251": "Щит", "cp932": "表示", "cp1253": "Ωμέγα"}


def place(rng):
    return Vec2(rng.uniform(0, 80), rng.uniform(0, 60))


def add_shape(rng, space, word):
    at, size = place(rng), rng.uniform(3, 12)
    look = {"layer": rng.choice(["0", "0", word, word, "Off", "Frozen", "Aid"])}
    corners = [at, at + (size, 0), at + (size, size), at + (1, size)]
    match rng.randrange(9):
        case 0:
            space.add_line(at, place(rng), dxfattribs=look)
        case 1:
            look["extrusion"] = (0, 0, rng.choice([1, -1]))
            space.add_arc(at, size, rng.uniform(0, 360), rng.uniform(0, 360), dxfattribs=look)
        case 2:
            space.add_ellipse(at, (size, 3), 0.4, 1, 5, dxfattribs=look)
        case 3:
            bulged = [(*corner, rng.uniform(-1, 1)) for corner in corners]
            space.add_lwpolyline(bulged, "xyb", close=True, dxfattribs=look)
        case 4:
            space.add_open_spline(corners, dxfattribs=look)
        case 5:
            hatch = space.add_hatch(dxfattribs=look)
            hatch.paths.add_polyline_path(corners)
            match rng.randrange(4):
                case 0:
                    hatch.set_pattern_fill("ANSI31", angle=rng.uniform(0, 90))
                case 1:
                    hatch.rgb = (255, 255, 255)
                case 2:
                    hatch.transparency = 0.97
        case 6:
            space.add_wipeout(corners)
        case 7:
            space.add_text(f"{word} %%c{size:.0f}", height=1.5, dxfattribs=look | {"insert": at})
        case 8:
            space.add_mtext(rf"{{\C1;{word}}}\PR1", dxfattribs=look | {"insert": at, "char_height": 1.5})


def add_insertion(rng, space, name):
    look = {"rotation": rng.uniform(0, 360), "xscale": rng.choice([0.5, -0.5]), "yscale": 0.5}
    insertion = space.add_blockref(name, place(rng), dxfattribs=look)
    if rng.random() < 0.5:
        clip = xclip.XClip(insertion)
        clip.set_block_clipping_path([(5, 5), (70, 10), (30, 60)])
        if rng.random() < 0.3:
            clip.invert_clipping_path(extents=[(-1, -1), (81, 61)], ignore_acad_compatibility=True)
    else:
        insertion.add_attrib("TAG", "V12", place(rng), dxfattribs={"height": 1.5})
        insertion.grid(size=(1, 2), spacing=(0, 25))


def drawing(seed):
    rng = random.Random(seed)
    document = ezdxf.new(["R2000", "R2004", "R2010", "R2018"][seed % 4], units=ezdxf.units.MM)
    document.encoding, word = rng.choice(list(WORDS.items()))
    document.layers.add(word, color=5)
    document.layers.add("Off").off()
    document.layers.add("Frozen").freeze()
    document.layers.add("Aid", plot=False)
    document.header["$PDMODE"] = rng.choice([2, 34, 65, 100])
    document.header["$PDSIZE"] = 3
    model = document.modelspace()
    block = document.blocks.new(word, base_point=(10, 5))
    for _ in range(6):
        block.add_lwpolyline([place(rng) for _ in range(3)])
    for _ in range(25):
        add_shape(rng, model, word)
    for _ in range(3):
        add_insertion(rng, model, word)
        model.add_point(place(rng))

    bubble = document.blocks.new("Bubble")
    bubble.add_circle((0, 0), 4)
    bubble.add_attdef("NUMBER", (-1, -1), dxfattribs={"height": 1.5})
    leader = model.add_multileader_block()
    leader.set_content("Bubble", scale=1.5)
    leader.set_attribute("NUMBER", "7")
    leader.add_leader_line(mleader.ConnectionSide.left, [Vec2(-20, -20)])
    leader.build(insert=Vec2(20, -15))

    handles = [entity.dxf.handle for entity in model]
    model.set_redraw_order(zip(handles, rng.sample(handles, len(handles)), strict=True))
    return document


class Svg(Backend):
    """Draws lines with a pen of two pixels, and fills in their colours."""

    def __init__(self, left, top, scale):
        super().__init__()
        self.left, self.top, self.scale = left, top, scale
        self.elements = []

    def outline(self, points):
        pixels = (((point.x - self.left) * self.scale, (self.top - point.y) * self.scale) for point in points)
        return "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in pixels)

    def flattened(self, path):
        return "".join(self.outline(part.flattening(0.2 / self.scale)) for part in path.sub_paths())

    def stroke(self, outline):
        self.elements.append(f'<path d="{outline}" fill="none" stroke="black"/>')

    def fill(self, outline, properties):
        opacity = int(properties.color[7:] or "ff", 16) / 255
        self.elements.append(f'<path d="{outline}" fill="{properties.color[:7]}" opacity="{opacity}"/>')

    def draw_line(self, start, end, properties):
        self.stroke(self.outline([start, end]))

    def draw_path(self, path, properties):
        self.stroke(self.flattened(path))

    def draw_filled_polygon(self, points, properties):
        self.fill(self.outline(points.vertices()), properties)

    def draw_filled_paths(self, paths, properties):
        self.fill("".join(map(self.flattened, paths)), properties)

    def ignore(self, *_):
        pass

    draw_point = draw_image = set_background = clear = ignore


def print_text(text, *_, **__):
    sys.stdout.buffer.write(ezdxf.decode_dxf_unicode(text).encode(errors="replace"))


def draw(file, out, left, top, scale, width, height):
    is_binary = Path(file).read_bytes().startswith(b"AutoCAD Binary")
    document = ezdxf.readfile(file) if is_binary else recover.readfile(file)[0]
    # The outline of a clip is an aid on the screen.
    document.header["$XCLIPFRAME"] = 0
    backend = Svg(float(left), float(top), float(scale))
    layouts = (document.layout(name) for name in document.layout_names_in_taborder())
    layout = next((one for one in layouts if one.query("* !VIEWPORT")), document.modelspace())
    paper = LayoutProperties.from_layout(layout)
    paper.set_colors("#ffffff")
    settings = config.Configuration(image_policy=config.ImagePolicy.IGNORE)
    frontend = Frontend(RenderContext(document, export_mode=True), backend, settings)
    frontend.pipeline.draw_text = print_text
    frontend.draw_layout(layout, layout_properties=paper, filter_func=lambda entity: entity.dxftype() != "VIEWPORT")
    root = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
    style = 'stroke-width="2" stroke-linecap="round" stroke-linejoin="round" fill-rule="evenodd"'
    Path(out).write_text(f"<svg {root} {style}>{''.join(backend.elements)}</svg>")


def write(folder, count):
    for seed in range(int(count)):
        drawing(seed).saveas(Path(folder, f"{seed}.dxf"), fmt="bin" if seed % 3 == 2 else "asc")


if __name__ == "__main__":
    {"write": write, "draw": draw}[sys.argv[1]](*sys.argv[2:])
