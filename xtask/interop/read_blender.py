"""Imports a .usda into Blender, renders it, and writes what Blender made of it to `blender.json`.

It leaves three pictures in the current folder: `blender.png` of the whole scene, and `front.png` and `back.png`
of one plant of each variety, side by side.
"""

import json
import os
import sys

import bpy
import numpy as np
from mathutils import Matrix, Vector

# Pixels along the side of the square that each variety gets in the front and back pictures.
CELL = 48


def render(name: str, size: tuple[int, int], eye: Vector, target: Vector) -> np.ndarray:
    """Gives the picture's linear RGBA, with its colour multiplied by its alpha."""
    scene.render.resolution_x, scene.render.resolution_y = size
    camera.location = eye
    camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
    bpy.ops.render.render()
    for extension, file_format in (("png", "PNG"), ("exr", "OPEN_EXR")):
        scene.render.image_settings.file_format = file_format
        bpy.data.images["Render Result"].save_render(os.path.abspath(f"{name}.{extension}"))
    pixels = bpy.data.images.load(os.path.abspath(f"{name}.exr")).pixels[:]
    return np.array(pixels).reshape(size[1], size[0], 4)


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.usd_import(filepath=os.path.abspath(sys.argv[1]))
scene = bpy.context.scene

positions: dict[str, list[list[float]]] = {}
meshes: dict[str, set[str]] = {}
for instance in bpy.context.evaluated_depsgraph_get().object_instances:
    if not instance.is_instance or instance.object.type != "MESH":
        continue
    name = instance.parent.name
    meshes.setdefault(name, set()).add(instance.object.original.name)
    if instance.object.original.name.startswith("part_0"):
        # Blender's z is up.
        x, y, z = instance.matrix_world.translation
        positions.setdefault(name, []).append([x, z, -y])
strays = [own.name for own in bpy.context.visible_objects if own.type == "MESH" and "ground" not in own.name]
assert not strays, f"meshes show outside any instancer: {strays}"
textures = sorted(list(image.size) for image in bpy.data.images)

scene.render.engine = "CYCLES"
scene.cycles.samples = 8
scene.cycles.use_denoising = False
scene.cycles.transparent_max_bounces = 64
scene.view_settings.view_transform = "Standard"
scene.world = bpy.data.worlds.new("sky")
sky = scene.world.node_tree.nodes["Background"].inputs["Color"]
camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
for added in (camera, sun):
    scene.collection.objects.link(added)
scene.camera = camera

sky.default_value = (0.5, 0.65, 0.9, 1.0)
sun.data.energy = 3.0
sun.rotation_euler = (0.7, -0.3, 0.0)
camera.data.lens = 24.0
everything = np.array([position for own in positions.values() for position in own])
(west, low, north), (east, _, south) = everything.min(axis=0), everything.max(axis=0)
middle = Vector(((west + east) / 2, -(north + south) / 2, low + 1.5))
render("blender", (400, 250), Vector((west, -south, low + 1.5)), middle)

# Each plant is scaled into a square of one metre, under a sky that is white above and black below. So a surface
# whose normal points up is lit, and one whose normal points down is black.
for other in scene.objects:
    other.hide_render = other != camera
names = sorted(meshes)
for index, name in enumerate(names):
    parts = [bpy.data.objects[part].data for part in meshes[name]]
    size = max(max(2 * abs(at.co.x), at.co.y) for part in parts for at in part.vertices)
    for part in parts:
        copy = bpy.data.objects.new(name, part)
        upright = Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Scale(1 / size, 4)
        copy.matrix_world = Matrix.Translation((index + 0.5, 0, 0)) @ upright
        # No plant shades itself or its neighbours.
        copy.visible_diffuse = copy.visible_glossy = copy.visible_shadow = False
        scene.collection.objects.link(copy)
for material in bpy.data.materials:
    material.node_tree.nodes["Principled BSDF"].inputs["Specular IOR Level"].default_value = 0.0
nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
direction, axes, is_above = (nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "SeparateXYZ", "Math"))
is_above.operation = "GREATER_THAN"
is_above.inputs[1].default_value = 0.0
links.new(direction.outputs["Generated"], axes.inputs[0])
links.new(axes.outputs["Z"], is_above.inputs[0])
links.new(is_above.outputs[0], sky)
scene.render.film_transparent = True
# A wider filter would carry light from one plant's square into the next.
scene.cycles.filter_width = 0.01
camera.data.type = "ORTHO"
camera.data.ortho_scale = len(names)
middle = Vector((len(names) / 2, 0, 0.5))
size = (CELL * len(names), CELL)
front = render("front", size, middle - Vector((0, 5, 0)), middle)
back = render("back", size, middle + Vector((0, 5, 0)), middle)[:, ::-1]

varieties = {}
for index, name in enumerate(names):
    cells = [picture[:, index * CELL : (index + 1) * CELL].mean(axis=(0, 1)) for picture in (front, back)]
    colors = [list(cell[:3] / cell[3]) for cell in cells]
    varieties[name] = {"positions": positions[name], "colors": colors, "cover": cells[0][3]}
with open("blender.json", "w", encoding="utf-8") as file:
    json.dump({"varieties": varieties, "textures": textures}, file)
