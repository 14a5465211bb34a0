"""Opens a .usda with usd-core, checks it, and prints its plants in world space as JSON."""

import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdShade

stage = Usd.Stage.Open(sys.argv[1])
now = Usd.TimeCode.Default()
assert UsdGeom.GetStageUpAxis(stage) == "Y" and UsdGeom.GetStageMetersPerUnit(stage) == 1
assert stage.GetDefaultPrim()

plants = {}
ground = Gf.Range3d()
for prim in stage.Traverse():
    if prim.IsA(UsdGeom.Mesh):
        mesh = UsdGeom.Mesh(prim)
        points = mesh.GetPointsAttr().Get()
        topology = mesh.GetFaceVertexIndicesAttr().Get(), mesh.GetFaceVertexCountsAttr().Get(), len(points)
        valid, reason = UsdGeom.Mesh.ValidateTopology(*topology)
        assert valid, reason
        material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()
        assert material.ComputeSurfaceSource()[0], f"{prim.GetPath()} has no surface shader"
        if prim.GetParent().GetPath() == "/Sward/Terrain":
            to_world = mesh.ComputeLocalToWorldTransform(now)
            for point in points:
                ground.UnionWith(to_world.Transform(Gf.Vec3d(point)))

    if prim.IsA(UsdShade.Shader) and (file := UsdShade.Shader(prim).GetInput("file")):
        assert file.Get().resolvedPath, f"{file.Get()} is not beside the stage"

    if prim.IsA(UsdGeom.PointInstancer):
        instancer = UsdGeom.PointInstancer(prim)
        name = prim.GetCustomDataByKey("variety")
        assert json.loads(prim.GetCustomDataByKey("settings"))["name"] == name
        assert all(stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets())
        to_world = instancer.ComputeLocalToWorldTransform(now)
        matrices = instancer.ComputeInstanceTransformsAtTime(now, now)
        for plant_id, matrix in zip(instancer.GetIdsAttr().Get(), matrices, strict=True):
            matrix = matrix * to_world
            axes = [matrix.GetRow3(axis) for axis in range(3)]
            basis = Gf.Matrix3d([list(axis.GetNormalized()) for axis in axes])
            rotation = Gf.Matrix4d(basis, Gf.Vec3d()).ExtractRotationQuat()
            plants.setdefault(name, []).append({
                "id": plant_id % 2**64,
                "position": list(matrix.ExtractTranslation()),
                "rotation": [*rotation.GetImaginary(), rotation.GetReal()],
                "scale": [axis.GetLength() for axis in axes],
            })

json.dump({"plants": plants, "ground": [list(ground.GetMin()), list(ground.GetMax())]}, sys.stdout)
