"""docs/scene.schema.json against the reader of scenes: they must accept and refuse the same.

schema_test.py BUILD [unittest's arguments]

To add a key, describe it in the schema, and give it a valid value in one of the samples in KINDS_OF_OBJECT.
"""

import ctypes
import http.server
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
import zlib
from pathlib import Path

from jsonschema import Draft7Validator

BUILD = Path(sys.argv[1]).resolve()
SOURCE = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((SOURCE / "docs/scene.schema.json").read_text(encoding="utf-8"))
DEFINITIONS = {"scene": SCHEMA, **SCHEMA["definitions"]}

# The refusals that the schema does not attempt, since they depend on a file, a name or another value. Each is
# the keys whose change may cause it, and a pattern in the reader's message. Any other must be the schema's too.
ANY_KEY = ""
BEYOND_THE_SCHEMA = [
    (ANY_KEY, "No such file"),
    ("file", 'unknown key "layer"'),  # a missing file is not known to be vectors
    ("crs", "is not an EPSG code"),
    ("crs cell_size origin", "it has no place on a globe|its rows reach latitude|is not a place"),
    ("legend", '"legend" is missing'),  # the file's name may give it
    ("size type", r"it has \d+ bytes, but|are not a square"),
    ("band bands variable layer", "it has no (band|variable|layer)"),
    ("scale", "scale must be a number other than 0"),  # but imagery and tiles take it
    ("offset", "white is the value of black"),
    ("unit", "the unit .* is unknown"),
    ("time", "is no date"),
    ("min_zoom tile_size", 'is above its highest|pixels, and "tile_size" is'),
    ("where width height", "is not understood|names the field"),
    ("where of warp", "no layer (is|or biome) named"),
    ("hidden", "has no instance"),
    ("kind", "are generator 2's"),
    ("polar_radius", "times the radius"),
    ("size smallest", '"smallest" is .* it must be from 0.1 to'),
    ("at size", r'"at" is .* from -90 to 90|"size" is .* from 0.2 to 6.371e\+06'),  # on this globe
    ("density", "so many craters"),
    ("height points size", "together they could reach"),
    ("polygon path blend", "more than 200 km"),
    ("heights", "one number for each point"),
    ("radius width", "a circle or a path needs a radius"),
    ("per_km2 rock_cover", "per_km2 must be above 0"),
    ("clouds base top", "below another's|at least 10 m above"),
    ("above alt offset", "its position or direction is not valid"),
    # Numbers out of order.
    ("where points", "must rise"),
    ("height_range scale", "must ascend"),
    ("bounds", "must be west, south, east and north, in degrees"),
    ("height slope temperature moisture", "the lower limit comes first"),
]
# Where one of several keys is required, the schema counts one that is null.
NEEDS_ONE_OF_SEVERAL = re.compile('give (one of|either)|needs a "colour" or|"(file|height|per_km2)" is missing')


# ---- Reading the schema ----


def resolved(schema):
    """With its reference replaced by what that names."""
    if not isinstance(schema, dict):
        return {}
    if "$ref" not in schema:
        return schema
    own = {keyword: value for keyword, value in schema.items() if keyword != "$ref"}
    return resolved(DEFINITIONS[schema["$ref"].removeprefix("#/definitions/")]) | own


def without_references(schema):
    """The same schema, which validates several times as fast. Draft 7 ignores what is beside a reference."""
    if isinstance(schema, list):
        return [without_references(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return without_references(resolved({"$ref": schema["$ref"]}))
    return {key: without_references(value) for key, value in schema.items() if key != "definitions"}


VALIDATOR = Draft7Validator(without_references(SCHEMA))


def branches(schema):
    """A schema, and all those within it that apply to the same value."""
    schema = resolved(schema)
    yield schema
    for inner in *schema.get("anyOf", []), *schema.get("allOf", []), schema.get("then"), schema.get("else"):
        if inner:
            yield from branches(inner)


def schemas_of_key(definition, key):
    for outer in branches(DEFINITIONS[definition]):
        yield from branches(outer.get("properties", {}).get(key))


# ---- The reader ----


class Error(ctypes.Structure):
    _fields_ = (("status", ctypes.c_int), ("message", ctypes.c_char * 1020))


class SceneDesc(ctypes.Structure):
    """The start of trl_scene_desc."""

    _fields_ = (
        ("struct_size", ctypes.c_size_t),
        ("host", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("body", ctypes.c_void_p),
        ("seed", ctypes.c_void_p),
        ("threads", ctypes.c_uint32),
        ("without_imagery", ctypes.c_bool),
        ("without_props", ctypes.c_bool),
        ("allow_network", ctypes.c_bool),
        ("text", ctypes.c_char_p),
        ("shapes_only", ctypes.c_bool),
    )


LIBRARY = ctypes.CDLL(str(BUILD / "libterrella-io.so"))


def refusal(scene):
    """The reader's message, or an empty one if it opens the scene."""
    text = json.dumps(scene)
    desc = SceneDesc(
        ctypes.sizeof(SceneDesc), threads=1, allow_network=TILE_SERVER in text, shapes_only=True, text=text.encode()
    )
    opened, error = ctypes.c_void_p(), Error()
    if LIBRARY.trl_scene_open(ctypes.byref(desc), ctypes.byref(opened), ctypes.byref(error)) != 0:
        return error.message.decode()
    LIBRARY.trl_scene_close(opened)
    return ""


# ---- Stand-ins for the files that scenes name ----


def png(width, height):
    """Of one colour, which is a height of 0 in the Terrarium encoding."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    rows = (b"\0" + bytes([128, 0, 0]) * width) * height
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")


def netcdf():
    """In the classic format: one variable, z, of two by two floats."""

    def name(letter):
        return struct.pack(">I4s", 1, letter)

    dimensions = struct.pack(">II", 10, 2) + name(b"y") + struct.pack(">I", 2) + name(b"x") + struct.pack(">I", 2)
    no_attributes = bytes(8)
    variable = name(b"z") + struct.pack(">III", 2, 0, 1) + no_attributes + struct.pack(">II", 5, 16)
    header = b"CDF\1" + bytes(4) + dimensions + no_attributes + struct.pack(">II", 11, 1) + variable
    return header + struct.pack(">I4f", len(header) + 4, 0, 1, 0, 1)


SQUARE = [[0, 0], [0.0001, 0], [0.0001, 0.0001], [0, 0.0001], [0, 0]]
FEATURE = {"type": "Feature", "properties": {"metres": 5}, "geometry": {"type": "Polygon", "coordinates": [SQUARE]}}
STAND_INS = {
    "cells.raw": bytes(16),
    "grid.nc": netcdf(),
    "picture.png": png(4, 2),  # of this shape, it covers a globe
    "tiles/0/0/0.png": png(16, 16),
    "shapes.geojson": json.dumps({"type": "FeatureCollection", "features": [FEATURE]}).encode(),
    "model.obj": b"v 0 0 0\nv 1 0 1\nv 0 1 0\nf 1 2 3\n",
    "places.csv": b"x,y\n0,0\n9,0\n",
    "stars.csv": b"ra,dec,mag\n100,10,1\n",
}


class TileHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


# Only a server's tiles take the key "bounds".
SERVER = http.server.HTTPServer(("127.0.0.1", 0), TileHandler)
TILE_SERVER = f"http://127.0.0.1:{SERVER.server_port}/tiles/{{z}}/{{x}}/{{y}}.png"


def setUpModule():
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    os.chdir(folder.name)
    os.environ.update(XDG_CACHE_HOME=folder.name, no_proxy="127.0.0.1")
    for name, contents in STAND_INS.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(contents)
    threading.Thread(target=SERVER.serve_forever, daemon=True).start()


# ---- Valid samples of each kind of object ----

HERE = "the object under test"
FLAT = {"version": 1, "radius": 0}
GLOBE = {"version": 1, "radius": 6371000}


def filled(template, value):
    if template is HERE:
        return value
    if isinstance(template, dict):
        return {key: filled(inner, value) for key, inner in template.items()}
    return [filled(inner, value) for inner in template] if isinstance(template, list) else template


def each(base, *extras):
    """A sample for each of the extras, with the keys of the base too."""
    return [base | extra for extra in extras]


def layer(*samples):
    """The first sample also gets the keys that all kinds take."""
    named = [{"kind": "sum", "name": "one"}]
    if "warp" in samples[0]:
        named.append({"kind": "warp", "name": "bend", "size": 100})
    common = {"name": "own", "seed": 1, "where": "one"}
    return GLOBE | {"relief": {"layers": [*named, HERE]}}, [samples[0] | common, *samples[1:]]


def edit(action, base, *extras):
    shapes = {"at": [0, 0], "radius": 5}, {"polygon": [[0, 0], [9, 0], [0, 9]]}, {"path": [[0, 0], [9, 0]], "width": 4}
    return FLAT | {"edits": [{action: HERE}]}, each(base, *shapes, *(shapes[2] | extra for extra in extras))


PICTURE = {"file": "picture.png"}
PLACED = {"crs": "EPSG:4326", "cell_size": 0.001}
HEADERLESS = PLACED | {"file": "cells.raw", "size": [2, 2], "type": "float32", "byte_order": "big", "band": 1}
TILES = {"file": "tiles/{z}/{x}/{y}.png", "min_zoom": 0, "max_zoom": 0, "tile_size": 16}
SERVED = {"file": TILE_SERVER, "max_zoom": 0, "bounds": [-10, -10, 10, 10]}
IN_ANY_ROLE = [
    PICTURE | {"credit": "Us", "nodata": 9, "scale": 1, "offset": 0},
    PICTURE | PLACED | {"origin": [0, 0]},
    PLACED | {"file": "grid.nc", "variable": "z"},
]
MASKS = [*IN_ANY_ROLE, HEADERLESS]
IMAGES = [*IN_ANY_ROLE, PICTURE | {"bands": [1, 2, 3], "white": 200, "linear": True}, TILES, SERVED]
SHAPES = {"file": "shapes.geojson"}
CHOSEN_SHAPES = each(SHAPES, {"layer": "shapes", "where": "metres > 0", "credit": "Us", "width": 2})
CHOSEN_SHAPES += each(SHAPES, {"crs": "EPSG:4326", "width": "metres"})
TEXTURE = {"size": 2} | dict.fromkeys(["file", "normal_map", "roughness_map", "height_map"], "picture.png")
RAISED = {"blend": 1, "colour": "#102030", "keep_scatter": True}, {"heights": [1, 2]}
LIGHTS = [
    {"candela": 1, "colour": "#ffe0c0", "range": 9, "radius": 1, "heading": 1, "pitch": 1, "cone": 9, "spill": 0.1},
    {"candela": 1, "kelvin": 3000},
]
MODEL = {"model": "model.obj"}
MODELS = [
    {"model": "builtin:litter:0"},
    {"model": "builtin:marker"},
    {"model": "builtin:marker:2"},
    MODEL | {"size": 1, "up": "y", "turn": 9, "vertex_colours": False, "lod_levels": 1, "impostor": False},
    MODEL | {"class": "sign", "cull_distance": 50, "switch_distances": [9], "impostor": 90},
    MODEL | {"lods": ["model.obj"]},
    {"model": "builtin:litter:0", "tint": 1},
    {"model": "builtin:litter:0", "tint": [1, 1, 1]},
]
ADDS = {"height": 1, "moisture": 0.1}
NOISY = {"size": 100, "smallest": 10, "roughness": 0.5}
AIR = ["rayleigh", "mie", "mie_absorption", "ozone"]
LISTS = "elevation imagery land_cover vectors edits biomes lights props scatter movers"

# For each object of the schema: where it goes in a scene, and samples that between them have each key, in each of
# its forms. Keys that exclude or limit each other are in different samples.
KINDS_OF_OBJECT = {
    "scene": (
        HERE,
        each(
            FLAT,
            {"$schema": "scene.schema.json", "style": "map", "cover": "climate", "exposure": 1, "sun_diameter": 1},
            {"time": "2026-06-21T12:00Z", "location": [1, 2], "stars": "stars.csv", "night_lights": "picture.png"},
            dict.fromkeys(["shadows", "bounce", "plain_sky", "town_lights"], True),
            dict.fromkeys(["rain", "snow", "wetness", "snow_cover"], 0.5),
            dict.fromkeys(["camera", "relief", "materials", "ocean", "atmosphere", "hapke", "clouds"], {}),
            dict.fromkeys(LISTS.split(), []),
            {"fog": {"visibility": 99}, "wind": {"speed": 1}, "clouds": [{}], "night_lights": PICTURE},
            {"preset": "island", "scatter": None, "relief": None, "biomes": None, "materials": None},
            GLOBE | {"polar_radius": 6350000},
            GLOBE | {"geoid": "picture.png"},
            GLOBE | {"geoid": HEADERLESS},
        ),
    ),
    "camera": (
        FLAT | {"camera": HERE},
        [{"at": [1, 2, 3], "look": [1, 2, 3]}, {"above": [1, 2, 3], "look_at": [4, 5, 6]}],
    ),
    "elevation": (
        GLOBE | {"elevation": [HERE]},
        [
            *MASKS,
            HEADERLESS | {"unit": "m", "height_range": [0, 9], "above": "geoid"},
            *each({"encoding": "terrarium"}, TILES, SERVED),
        ],
    ),
    "imagery": (GLOBE | {"imagery": [HERE]}, IMAGES),
    "night_lights": (GLOBE | {"night_lights": HERE}, [*IMAGES, PICTURE | {"luminance": 1}]),
    "land_cover": (
        GLOBE | {"land_cover": [HERE]},
        each({"legend": "nlcd"}, *MASKS, PICTURE | {"legend": {"1": "sand"}}),
    ),
    "mask": (
        GLOBE | {"relief": {"layers": [{"kind": "raster", "raster": HERE}]}},
        [*MASKS, PICTURE | {"classes": [1]}],
    ),
    "vectors": (
        GLOBE | {"vectors": [HERE]},
        CHOSEN_SHAPES
        + each(SHAPES, {"as": "building", "height": 5, "colour": "#102030"}, {"height": "metres", "pixels": 2}),
    ),
    "vector_mask": (GLOBE | {"scatter": [MODEL | {"per_km2": 1, "mask": HERE}]}, CHOSEN_SHAPES),
    "relief": (FLAT | {"relief": HERE}, [{"kind": "none", "seed": 1, "generator": 1}, {"layers": [{"kind": "sum"}]}]),
    "noise_layer": layer({"kind": "noise", "warp": "bend"} | ADDS | NOISY),
    "warp_layer": layer({"kind": "warp", "warp": "bend"} | NOISY, {"kind": "warp", "size": 1e8, "amount": 1}),
    "dunes_layer": layer({"kind": "dunes", "size": 9, "heading": 9, "warp": "bend"} | ADDS),
    "strata_layer": layer(*each({"kind": "strata", "size": 9} | ADDS, {"of": "one"}, {"of": ["one"]})),
    "sum_layer": layer(*each({"kind": "sum"} | ADDS, {"of": "one"}, {"of": ["one"], "where": {"slope": [1, 2]}})),
    "curve_layer": layer(*each({"kind": "curve", "points": [[0, 0], [1, 1]]} | ADDS, {"of": "one"}, {"of": ["one"]})),
    "distance_layer": layer({"kind": "distance", "at": [0, 0], "size": 9, "height": 0, "moisture": 0}),
    "raster_layer": layer(*each({"kind": "raster"} | ADDS, {"raster": "picture.png"}, {"raster": PICTURE})),
    "terraces_layer": layer(
        *each({"kind": "terraces", "size": 9, "amount": 1, "moisture": 1}, {"of": "one"}, {"of": ["one"]})
    ),
    "erosion_layer": layer({"kind": "erosion", "amount": 1, "moisture": 1} | NOISY),
    "craters_layer": layer(
        *each(
            {"kind": "craters", "size": 100, "density": 1e-9},
            {"amount": 1, "moisture": 1, "exponent": 2, "ages": [0, 1]},
            {"smallest": 10},
        )
    ),
    "rivers_layer": layer(
        *each(
            {"kind": "rivers", "size": 1e7},
            {"of": "one", "plateau": "one", "lakes": 0.1, "width": 1, "sea_level": 1} | ADDS,
            {"of": ["one"]},
        )
    ),
    "biome": (FLAT | {"biomes": [HERE]}, each({"name": "own"}, {"where": "slope"}, {"where": {"slope": [1, 2, 3, 4]}})),
    "materials": (
        FLAT | {"materials": HERE},
        [
            dict.fromkeys(["soil", "grass", "rock", "snow"], "picture.png"),
            dict.fromkeys(["soil", "grass", "rock", "snow"], PICTURE),
            {"rules": [{"colour": "#102030"}]},
        ],
    ),
    "texture": (FLAT | {"materials": {"rock": HERE}}, [TEXTURE]),
    "material_rule": (
        FLAT | {"materials": {"rules": [HERE]}},
        [
            {"colour": "#102030", "name": "own", "like": "rock", "opacity": 0.5, "where": "slope"},
            TEXTURE | {"where": {"slope": True}},
        ],
    ),
    "edit": (
        FLAT | {"edits": [HERE]},
        [
            {"flatten": {"at": [0, 0], "radius": 5}},
            {"raise": {"at": [0, 0], "radius": 5, "height": 1}},
            {"hole": {"at": [0, 0], "radius": 5}},
            {"paint": {"at": [0, 0], "radius": 5, "colour": "#102030"}},
        ],
    ),
    "flatten": edit("flatten", {"height": 1}, *RAISED),
    "raise": edit("raise", {"height": 1}, *RAISED),
    "hole": edit("hole", {}),
    "paint": edit("paint", {"colour": "#102030", "keep_scatter": True}),
    "ocean": (FLAT | {"ocean": HERE}, [{"level": 1, "wave_height": 1}]),
    "atmosphere": (
        FLAT | {"atmosphere": HERE},
        [
            dict.fromkeys(AIR, 1e-6) | {"rayleigh_height": 9, "mie_height": 9, "mie_anisotropy": 0.5},
            dict.fromkeys(AIR, [1e-6] * 3),
            {"dust": 1},
        ],
    ),
    "hapke": (
        FLAT | {"hapke": HERE},
        [{"w": 0.5, "b": 0.5, "c": 0.5, "b0": 1, "h": 1, "theta": 9, "phase": "legendre", "absolute": True}],
    ),
    "cloud": (
        FLAT | {"clouds": HERE},
        [
            {"kind": "cirrus", "cover": 0.5, "density": 1, "systems": 0.5, "seed": 1},
            {"base": -2e4, "top": 1e5},
            {"cover": "picture.png"},
            {"cover": HEADERLESS | {"crs": None}},
        ],
    ),
    "fog": (FLAT | {"fog": HERE}, [{"visibility": 99, "top": 99}]),
    "wind": (FLAT | {"wind": HERE}, [{"speed": 1, "from": 1}]),
    "lamp": (
        FLAT | {"lights": [HERE]},
        [
            *each({"at": [0, 0]}, *LIGHTS),
            *each({"candela": 1}, {"at": [0, 0], "above": 1, "only_at_night": True}, {"file": "places.csv", "alt": 1}),
        ],
    ),
    "carried_lamp": (
        FLAT | {"movers": [MODEL | {"path": "places.csv", "lights": [HERE]}]},
        [*LIGHTS, *each({"candela": 1}, {"offset": 1}, {"offset": [1, 2, 3]})],
    ),
    "props": (FLAT | {"props": [HERE]}, each({"instances": "places.csv"}, *MODELS)),
    "scatter": (
        FLAT | {"relief": {"layers": []}, "scatter": [HERE]},
        [
            *each({"per_km2": 1}, *MODELS),
            *each(
                MODEL | {"per_km2": 1},
                dict.fromkeys(["height", "slope", "temperature", "moisture", "scale"], [0.5, 1]),
                {"align": 0.5, "clumping": 0.5, "clump_size": 9, "where": "slope", "land": ["sand"], "hidden": [0]},
                {"model": ["model.obj"], "where": {"slope": [1, 2]}, "land": {"sand": 0.5}},
                {"mask": PICTURE, "hidden": ["0"]},
                {"mask": "picture.png"},
            ),
            MODEL | {"rock_cover": 0.1, "scale": [1, 2]},
        ],
    ),
    "movers": (
        FLAT | {"movers": [HERE]},
        [
            *each({"path": "places.csv"}, *MODELS),
            MODEL | {"path": ["places.csv"], "speed": 1, "start": 1, "loop": True, "colour": "#102030", "lights": []},
        ],
    ),
}


# ---- Values to try ----

NONSENSE = "nonsense"
HUGE = 1e30
OF_EACH_TYPE = [None, True, False, 0.5, NONSENSE, [], [None], {}]


def form_of(value):
    if isinstance(value, list) and value:
        return list, form_of(value[0])
    return float if type(value) is int else type(value)


def numbers_to_try(schema):
    """Each bound, and the numbers just to either side of it."""
    for keyword in "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum":
        if keyword in schema:
            bound = schema[keyword]
            step = 1 if "integer" in schema.get("type", "") else abs(bound) * 1e-6 or 1e-6
            yield from (bound - step, bound, bound + step)


def texts_to_try(schema, valid):
    if "pattern" in schema and isinstance(valid, str):
        yield from (valid[:-1], valid + "8", valid + "80")
    for keyword in "minLength", "maxLength":
        if keyword in schema:
            yield from ("x" * (schema[keyword] + more) for more in (-1, 0, 1))
    yield from schema.get("not", {}).get("enum", [])


def choices_to_try(schema):
    choices = schema.get("enum", [])
    yield from choices
    # Built-in models are slow to make, and have only one spelling.
    words = [choice for choice in choices if isinstance(choice, str) and not choice.startswith("builtin:")]
    yield from (word.upper() for word in words)
    yield from (f" {word} " for word in words[:1])


def lists_to_try(schema, valid):
    for length in range(len(valid) + 3):
        yield ((valid or [None]) * length)[:length]
    items = schema.get("items")
    for k, item in enumerate(valid):
        inner = items[k] if isinstance(items, list) else items
        for value in values_to_try(branches(inner), item):
            yield [*valid[:k], value, *valid[k + 1 :]]


def objects_to_try(schema, valid):
    """Of those whose keys are the writer's own."""
    if not isinstance(schema.get("additionalProperties"), dict):
        return
    ((key, item),) = valid.items()
    yield from ({key: value} for value in values_to_try(branches(schema["additionalProperties"]), item))
    yield {NONSENSE: item}


def values_to_try(schemas, valid):
    """Good and bad values for a key, given all the schemas that apply to it and one valid value."""
    yield from OF_EACH_TYPE
    if form_of(valid) is float:
        yield from (-HUGE, 0, HUGE)
    for schema in schemas:
        if "default" in schema:
            yield schema["default"]
        yield from numbers_to_try(schema)
        yield from texts_to_try(schema, valid)
        yield from choices_to_try(schema)
        if isinstance(valid, list) and "items" in schema:
            yield from lists_to_try(schema, valid)
        if isinstance(valid, dict):
            yield from objects_to_try(schema, valid)


def keys_in_samples():
    """Each key in each of its forms, with the first sample that has it so."""
    for name, (template, samples) in KINDS_OF_OBJECT.items():
        seen = set()
        for sample in samples:
            for key, valid in sample.items():
                if valid is not None and (key, form_of(valid)) not in seen:
                    seen.add((key, form_of(valid)))
                    yield name, template, sample, key


def choices_in(message):
    """From the end of one such as '"like" is "mud"; it must be soil, grass or rock'."""
    listed = re.search("; (?:it must be|use|they are) (.*)", message)
    return set(re.split(", | or | and ", listed[1])) if listed else message


def refusal_without_rivers(scene):
    """Rivers are slow to make. A second layer of them is refused after the first is checked, and before it is made."""
    message = refusal(scene | {"relief": {"layers": [*scene["relief"]["layers"], {"kind": "rivers"}]}})
    return "" if "only one layer may be rivers" in message else message


def is_beyond_the_schema(key, value, message):
    if value is None and NEEDS_ONE_OF_SEVERAL.search(message):
        return True
    return any((keys == ANY_KEY or key in keys.split()) and re.search(why, message) for keys, why in BEYOND_THE_SCHEMA)


class Agreement(unittest.TestCase):
    def assert_both_accept(self, scene):
        self.assertEqual(refusal(scene), "", scene)
        VALIDATOR.validate(scene)

    def test_the_schema_is_draft_7_and_describes_each_key(self):
        Draft7Validator.check_schema(SCHEMA)
        for name, definition in DEFINITIONS.items():
            for key, schema in definition.get("properties", {}).items():
                # The definition of a layer describes its kind.
                self.assertTrue(schema is True or "description" in resolved(schema), f"{name}: {key}")

    def test_each_key_has_a_sample_that_both_accept(self):
        closed = {name for name, schema in DEFINITIONS.items() if schema.get("additionalProperties") is False}
        self.assertEqual(closed, set(KINDS_OF_OBJECT))
        for name, (template, samples) in KINDS_OF_OBJECT.items():
            with self.subTest(name):
                self.assertEqual(set().union(*samples), set(DEFINITIONS[name]["properties"]))
                for sample in samples:
                    self.assert_both_accept(filled(template, sample))

    def test_both_know_the_same_keys(self):
        """The reader's errors do not list its keys, so it is asked about each word that its source has in quotes."""
        source = "".join(path.read_text(encoding="utf-8") for path in SOURCE.glob("src/io/scenes/*.[ch]"))
        words = set(re.findall(r'"([$\w]+)"', source))
        for name, (template, samples) in KINDS_OF_OBJECT.items():
            in_schema = set(DEFINITIONS[name]["properties"])
            for only_null in DEFINITIONS[name].get("patternProperties", {}):
                in_schema.update(re.findall(r"\w+", only_null))
            in_reader = set()
            for word in words | in_schema:
                # It names the first key that it does not know, before it does any work.
                scene = filled(template, {word: None} | samples[0] | {NONSENSE: None})
                if f'unknown key "{NONSENSE}"' in refusal(scene):
                    in_reader.add(word)
            with self.subTest(name):
                self.assertEqual(in_schema, in_reader)
                self.assertFalse(VALIDATOR.is_valid(filled(template, samples[0] | {NONSENSE: None})))

    def test_both_know_the_same_kinds_of_layer_and_the_keys_of_each(self):
        def refusal_of(one_layer):
            scene = FLAT | {"relief": {"layers": [one_layer]}}
            self.assertFalse(VALIDATOR.is_valid(scene), scene)
            return refusal(scene)

        kinds = DEFINITIONS["layer"]["properties"]["kind"]["anyOf"][0]["enum"]
        self.assertEqual(set(kinds), choices_in(refusal_of({"kind": NONSENSE})))
        cases = DEFINITIONS["layer"]["allOf"]
        for kind in *kinds, *map(str.upper, kinds):
            with self.subTest(kind):
                matching = [case for case in cases if Draft7Validator(case["if"]).is_valid({"kind": kind})]
                (keys,) = (resolved(case["then"]) for case in matching)
                foreign = "heading" if "lakes" in keys["properties"] else "lakes"
                listed = refusal_of({"kind": kind, foreign: 1}).partition("its keys are: ")[2].split()
                self.assertEqual(set(keys["properties"]), {"kind", "name", "seed", "where", *listed})
                Draft7Validator(DEFINITIONS["layer"]["properties"]["kind"]).validate(kind)

    def test_both_know_the_same_choices(self):
        for name, template, sample, key in keys_in_samples():
            valid = sample[key]
            schemas = list(schemas_of_key(name, key))
            if key == "land" and isinstance(valid, list):
                schemas, wrong = branches(DEFINITIONS["land"]), [NONSENSE]
            elif isinstance(valid, str):
                wrong = f"builtin:{NONSENSE}" if key == "model" else NONSENSE
            else:
                continue
            choices = {choice for schema in schemas for choice in schema.get("enum", []) if isinstance(choice, str)}
            # The reader takes that spelling, but does not offer it.
            choices = {choice.removeprefix("builtin:") for choice in choices - {"köppen"}}
            if choices:
                with self.subTest(name, key=key):
                    self.assertEqual(choices, choices_in(refusal(filled(template, sample | {key: wrong}))))

    def test_both_limit_long_lists_alike(self):
        """Short ones, such as pairs, are tried with the other values."""
        for name, template, sample, key in keys_in_samples():
            for schema in schemas_of_key(name, key):
                if isinstance(sample[key], list) and schema.get("maxItems", 0) > 4:
                    most = schema["maxItems"]
                    scene = filled(template, sample | {key: (sample[key][:1] or [None]) * (most + 1)})
                    with self.subTest(name, key=key):
                        self.assertRegex(refusal(scene), rf"(the limit is|at most) {most}\b")

    def test_both_accept_and_refuse_the_same_values(self):
        faults, tried = [], set()
        for name, template, sample, key in keys_in_samples():
            values = {json.dumps(value): value for value in values_to_try(schemas_of_key(name, key), sample[key])}
            variants = {text: sample | {key: value} for text, value in values.items()}
            variants["left out"] = {other: value for other, value in sample.items() if other != key}
            for text, variant in variants.items():
                if (name, key, text) in tried:
                    continue
                tried.add((name, key, text))
                scene = filled(template, variant)
                message = refusal_without_rivers(scene) if name == "rivers_layer" else refusal(scene)
                is_valid = VALIDATOR.is_valid(scene)
                if not message and not is_valid:
                    faults.append(f'{name}: "{key}": {text}: only the schema refuses it')
                if message and is_valid and not is_beyond_the_schema(key, variant.get(key, text), message):
                    faults.append(f'{name}: "{key}": {text}: only the reader refuses it: {message}')
        if faults:
            self.fail("\n".join(faults))


class KnownScenes(unittest.TestCase):
    """Other tests give these to the reader."""

    def assert_valid(self, scenes):
        self.assertTrue(scenes)
        for place, scene in scenes.items():
            with self.subTest(place):
                VALIDATOR.validate(scene)

    def test_the_presets(self):
        paths = SOURCE.glob("src/io/scenes/presets/*.json")
        self.assert_valid({path.name: json.loads(path.read_bytes()) for path in paths})

    def test_the_scene_that_must_always_open(self):
        text = (SOURCE / "tests/io/version_1/scene.json").read_text(encoding="utf-8")
        comments_and_trailing_commas = r"(?m)^ *//.*|,(?=\s*[]}])"
        VALIDATOR.validate(json.loads(re.sub(comments_and_trailing_commas, "", text)))

    def test_the_manual(self):
        scenes = {}
        for page in SOURCE / "README.md", *SOURCE.glob("docs/*.md"):
            blocks = re.findall(r"(?ms)^ *```json\n(.*?)^ *```$", page.read_text(encoding="utf-8"))
            for number, text in enumerate(blocks, 1):
                # A block may be only some of a scene's keys, or a rig of cameras.
                block = json.loads(text if text.lstrip().startswith("{") else f"{{{text}}}")
                if "cameras" not in block:
                    scenes[f"{page.name}, block {number}"] = {"version": 1} | block
        self.assert_valid(scenes)

    def test_the_gallery(self):
        """Its script writes them, so it is run with a command that keeps each scene and draws nothing."""
        path = SOURCE / "docs/gallery/make"
        stand_in = 'terrella() { if [[ $1 == render && $2 == *.json ]]; then cat "$2" >"${2##*/}"; fi; }\n'
        script = re.sub(r"(?m)^.*(sheet\.py|gpu_ms).*$", "", path.read_text(encoding="utf-8"))
        Path("gallery").mkdir()
        subprocess.run(["bash", "-c", stand_in + script, path, ".", "."], cwd="gallery", check=True)
        self.assert_valid({scene.name: json.loads(scene.read_bytes()) for scene in Path("gallery").iterdir()})


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
