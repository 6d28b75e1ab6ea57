"""OpenSim's static optimisation on joint angles; prints its seconds as JSON. Runs in OpenSim's environment.

Only the leg muscles are kept and inverse kinematics is not timed, both of which favour OpenSim.
"""

import json
import sys
import tempfile
import time

import opensim

LEG_MUSCLES = 80  # they come first in the model

model_path, angles_path, start, end = sys.argv[1], sys.argv[2], float(sys.argv[3]), float(sys.argv[4])
opensim.Logger.removeFileSink()
opensim.Logger.setLevelString("off")
model = opensim.Model(model_path)
forces = model.updForceSet()
kept = {muscle.getName() for muscle in list(model.getMuscles())[:LEG_MUSCLES]}
for index in reversed(range(forces.getSize())):
    if forces.get(index).getName() not in kept:
        forces.remove(index)
state = model.initSystem()
for name in [each.getName() for each in model.getCoordinateSet() if not each.isConstrained(state)]:
    reserve = opensim.CoordinateActuator(name)
    reserve.setName(f"{name}_reserve")
    reserve.setOptimalForce(500 if name.startswith("pelvis") else 10)
    model.addForce(reserve)

analysis = opensim.StaticOptimization()
analysis.setStartTime(start)
analysis.setEndTime(end)
model.addAnalysis(analysis)
state = model.initSystem()
with tempfile.TemporaryDirectory() as results:
    tool = opensim.AnalyzeTool(model)
    tool.setCoordinatesFileName(angles_path)
    tool.setLowpassCutoffFrequency(6)
    tool.setInitialTime(start)
    tool.setFinalTime(end)
    tool.setResultsDir(results)
    tool.loadStatesFromFile(state)
    wall, cpu = time.perf_counter(), time.process_time()
    tool.run()
    seconds = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
    solved = opensim.Storage(f"{results}/{tool.getName()}_StaticOptimization_activation.sto").getSize()
print(json.dumps(seconds | {"frames": solved}))
