"""Makes small files in place of those that a snippet reads."""

import math
import re
import struct
import subprocess
from pathlib import Path

SIDE = 32
FILE = r"[\w./%-]+\.(?:tiff?|asc|vrt|png|jpg|raw|r16|r32|glb|obj|csv|json|geojson|gpx|pbf)\b"
OUTPUT = re.compile(rf"""(?:-o|--(?:output|depth|ids|radiance|cloud-opacity|stats|json)|>) +['"]?({FILE})""")


def cells():
    return [round(120 + 100 * math.sin(k % SIDE / 5) * math.cos(k // SIDE / 7)) for k in range(SIDE * SIDE)]


def raster(file, lat, lon):
    grid = file.with_name("stand-in-grid")
    header = f"ncols {SIDE}\nnrows {SIDE}\nxllcorner {lon - 0.16}\nyllcorner {lat - 0.16}\ncellsize 0.01\n"
    grid.write_text(header + " ".join(map(str, cells())))
    colour = ["-ot", "Byte", "-b", "1", "-b", "1", "-b", "1"] if file.suffix in (".png", ".jpg") else []
    subprocess.run(["gdal_translate", "-q", "-a_srs", "EPSG:4326", *colour, grid, file], check=True)


def make(folder: Path, text: str):
    """Each lies at the first latitude and longitude that the text names."""
    place = re.search(r"(-?\d\d?\.\d+), ?(-?\d+\.\d+)", text)
    lat, lon = map(float, place.groups()) if place else (46.2, 7.5)
    for name in set(re.findall(FILE, text)) - set(OUTPUT.findall(text)):
        file = folder / name
        if file.exists() or "%" in name or not file.resolve().is_relative_to(folder):
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        if f'"stars": "{name}"' in text:
            file.write_text("ra,dec,mag\n101.3,-16.7,-1.5\n")
        elif file.suffix == ".csv":
            first, second = ("x", "y") if "island" in text else ("lat", "lon")
            file.write_text(f"time,{first},{second},alt,heading,pitch\n"
                            f"0,{lat},{lon},9000,0,-60\n1,{lat + 0.01},{lon},9000,0,-60\n")
        elif f"--sensor {name}" in text:
            file.write_text('{"cameras": {"left": {}, "right": {}}}')
        elif file.suffix == ".geojson":
            ring = [[lon, lat], [lon + 0.001, lat], [lon, lat + 0.001], [lon, lat]]
            file.write_text('{"type": "Feature", "properties": {"height_m": 9}, '
                            f'"geometry": {{"type": "Polygon", "coordinates": [{ring}]}}}}')
        elif file.suffix == ".gpx":
            file.write_text(f'<gpx version="1.1"><trk><trkseg><trkpt lat="{lat}" lon="{lon}"/>'
                            f'<trkpt lat="{lat + 0.01}" lon="{lon}"/></trkseg></trk></gpx>')
        elif file.suffix == ".pbf":
            file.write_text(f'<osm version="0.6"><node id="1" lat="{lat}" lon="{lon}"/>'
                            f'<node id="2" lat="{lat + 0.01}" lon="{lon}"/>'
                            '<way id="3"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way></osm>')
        elif f"fly {name}" in text and file.suffix == ".json" and "--path" not in text:
            make(folder, "track.gpx")
            file.write_text('{"version": 1, "vectors": [{"file": "track.gpx", "as": "line"}]}')
        elif file.suffix == ".json":
            file.write_text('{"version": 1, "radius": 6371000}')
        elif file.suffix in (".glb", ".obj"):
            subprocess.run(["terrella", "export", "island", "--near", "0,0", "--within", "2", "--spacing",
                            "1", "-o", file], check=True, capture_output=True)
        elif file.suffix in (".raw", ".r16", ".r32"):
            file.write_bytes(struct.pack(f"<{SIDE * SIDE}{'f' if file.suffix == '.r32' else 'H'}", *cells()))
        else:
            raster(file, lat, lon)
