import { Matrix4, Quaternion, Vector3 } from 'three';
import { Baker } from '../curves/baker.ts';
import type { Frame } from '../frame.ts';
import { ModelBuilder } from '../model-builder.ts';
import type { ModelData } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { isBinary, parseBinary } from './binary.ts';
import { FbxDocument, type Properties } from './document.ts';
import { Scene } from './scene.ts';
import { readTakes } from './takes.ts';
import { parseText } from './text.ts';

export async function readFbx(context: ReadContext): Promise<ModelData> {
  const builder = new ModelBuilder(context, 'fbx');
  const { faults, model } = builder;
  const bytes = await context.bytes();
  const document = new FbxDocument(isBinary(bytes) ? await parseBinary(bytes, faults) : parseText(bytes, faults));
  const { frame, up } = frameOf(document.settings, builder);
  const takes = readTakes(document);
  const scene = new Scene(document, builder, takes, up);
  const baker = new Baker(faults, Math.abs(frame.factor));
  model.clips = takes.map((take) => {
    baker.spend(model.nodes.length * take.layers.length);
    return baker.clip(take.name, take.start, take.end, scene.motions(take));
  });
  return builder.finish(frame);
}

function frameOf(settings: Properties, builder: ModelBuilder): { frame: Frame; up: Vector3 } {
  const centimetres = settings.number('UnitScaleFactor') ?? 1;
  if (!(centimetres > 1e-12 && centimetres < 1e12))
    throw builder.faults.malformed('GlobalSettings', `its UnitScaleFactor is ${centimetres}`);
  const [right, up, front] = ['CoordAxis', 'UpAxis', 'FrontAxis'].map((name, usual) => {
    const sign = (settings.number(`${name}Sign`) ?? 1) < 0 ? -1 : 1;
    return new Vector3(...[0, 1, 2].map((axis) => (axis === (settings.number(name) ?? usual) ? sign : 0)));
  });
  const toEngine = new Matrix4().makeBasis(right, up, front).transpose();
  const handedness = toEngine.determinant();
  if (handedness === 0) {
    builder.warn('axes', 'GlobalSettings: its three axes are not all different, so Y is taken to be up.');
    return { frame: { factor: centimetres / 100 }, up: new Vector3(0, 1, 0) };
  }
  // Left-handed axes are a turn and a negative scale.
  const turn = new Quaternion().setFromRotationMatrix(toEngine.scale(new Vector3().setScalar(handedness)));
  return { frame: { factor: (handedness * centimetres) / 100, turn: turn.w === 1 ? undefined : turn.toArray() }, up };
}
