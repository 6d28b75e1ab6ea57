"""Runs in the peer's own environment: MediaPipe's video mode, as its documentation shows it."""

# ruff: noqa: E402
import io
import json
import sys
import time
import zipfile
from pathlib import Path

started = time.perf_counter()

import cv2
import flatbuffers
import mediapipe as mp
import numpy as np
from mediapipe.tasks.metadata import metadata_schema_py_generated as about
from mediapipe.tasks.metadata import schema_py_generated as tflite

importing = time.perf_counter() - started


def packed(table, identifier):
    builder = flatbuffers.Builder()
    builder.Finish(table.Pack(builder), identifier)
    return bytes(builder.Output())


def filled(table, **fields):
    vars(table).update(fields)
    return table


def labelled(path, mean, spread):
    """The Tasks API takes the same networks as we do, once each is labelled with its input's range."""
    model = tflite.ModelT.InitFromObj(tflite.Model.GetRootAs(Path(path).read_bytes(), 0))
    scaling = filled(
        about.ProcessUnitT(),
        optionsType=about.ProcessUnitOptions.NormalizationOptions,
        options=filled(about.NormalizationOptionsT(), mean=[mean], std=[spread]),
    )
    graph = filled(
        about.SubGraphMetadataT(),
        inputTensorMetadata=[filled(about.TensorMetadataT(), processUnits=[scaling])],
    )
    label = packed(filled(about.ModelMetadataT(), subgraphMetadata=[graph]), b"M001")
    model.metadata = [filled(tflite.MetadataT(), name="TFLITE_METADATA", buffer=len(model.buffers))]
    model.buffers.append(filled(tflite.BufferT(), data=np.frombuffer(label, np.uint8)))
    return packed(model, b"TFL3")


detector, landmarks, video, output = sys.argv[1:]
bundle = io.BytesIO()
with zipfile.ZipFile(bundle, "w") as archive:
    archive.writestr("pose_detector.tflite", labelled(detector, 127.5, 127.5))
    archive.writestr("pose_landmarks_detector.tflite", labelled(landmarks, 0.0, 255.0))

vision = mp.tasks.vision
options = vision.PoseLandmarkerOptions(
    mp.tasks.BaseOptions(model_asset_buffer=bundle.getvalue()), running_mode=vision.RunningMode.VIDEO
)
started = time.perf_counter()
with vision.PoseLandmarker.create_from_options(options) as landmarker:
    wall, cpu = time.perf_counter(), time.process_time()
    capture = cv2.VideoCapture(video)
    pixels, world = [], []
    while (frame := capture.read()[1]) is not None:
        image = mp.Image(mp.ImageFormat.SRGB, cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
        result = landmarker.detect_for_video(image, round(1000 * len(pixels) / capture.get(cv2.CAP_PROP_FPS)))
        if result.pose_landmarks:
            pixels.append([(p.x * image.width, p.y * image.height) for p in result.pose_landmarks[0]])
            world.append([(p.x, p.y, p.z) for p in result.pose_world_landmarks[0]])
        else:
            pixels.append(np.full((33, 2), np.nan))
            world.append(np.full((33, 3), np.nan))
    print(
        json.dumps(
            {
                "start": importing + wall - started,
                "wall": time.perf_counter() - wall,
                "cpu": time.process_time() - cpu,
            }
        )
    )
np.savez(output, pixels=pixels, world=world)
