import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { HP_BodyId, HP_ShapeId } from '@babylonjs/havok';
import type { Vec3 } from '../../stages/setting.ts';
import { FLOOR, FRICTION, type Make, STEP } from '../scene.ts';

/** Poses come from its buffer of transforms, as Babylon.js reads them for instances. */
export const havok: Make = async (places) => {
  const wasm = await readFile(createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm'));
  const api = await (await import('@babylonjs/havok')).default({ wasmBinary: new Uint8Array(wasm).buffer });
  const [, world] = api.HP_World_Create();
  api.HP_World_SetGravity(world, [0, -9.81, 0]);
  api.HP_World_SetIdealStepTime(world, STEP);
  const boxOf = (size: Vec3): HP_ShapeId => {
    const [, shape] = api.HP_Shape_CreateBox([0, 0, 0], [0, 0, 0, 1], [...size]);
    api.HP_Shape_SetMaterial(shape, [FRICTION, FRICTION, 0, api.MaterialCombine.MINIMUM, api.MaterialCombine.MAXIMUM]);
    return shape;
  };
  const add = (shape: HP_ShapeId, place: Vec3, moves: boolean): HP_BodyId => {
    const [, body] = api.HP_Body_Create();
    api.HP_Body_SetShape(body, shape);
    api.HP_Body_SetQTransform(body, [[...place], [0, 0, 0, 1]]);
    api.HP_Body_SetMotionType(body, moves ? api.MotionType.DYNAMIC : api.MotionType.STATIC);
    if (moves) api.HP_Body_SetMassProperties(body, api.HP_Shape_BuildMassProperties(shape)[1]);
    api.HP_World_AddBody(world, body, false);
    if (moves) api.HP_Body_SetActivationControl(body, api.ActivationControl.ALWAYS_ACTIVE);
    return body;
  };
  add(boxOf(FLOOR), [0, -FLOOR[1] / 2, 0], false);
  const cube = boxOf([1, 1, 1]);
  const offsets = places
    .map((place) => add(cube, place, true))
    .map((body) => api.HP_Body_GetWorldTransformOffset(body)[1]);
  const matrices = new Float32Array(places.length * 16);
  const step = (): void => {
    api.HP_World_Step(world, STEP);
    const [start, floats] = [api.HP_World_GetBodyBuffer(world)[1], api.HEAPF32];
    for (let body = 0; body < offsets.length; body++)
      for (let i = 0; i < 16; i++) matrices[body * 16 + i] = floats[(start + offsets[body]) / 4 + i];
  };
  return {
    step,
    threads: 0,
    get poses() {
      return new Float64Array(places.length * 7).map((_, i) =>
        i % 7 < 3 ? matrices[Math.floor(i / 7) * 16 + 12 + (i % 7)] : 0,
      );
    },
  };
};
