import type { Quat } from '../../core/math.ts';
import { Baker } from '../curves/baker.ts';
import { type Frame, Z_UP } from '../frame.ts';
import { ModelBuilder } from '../model-builder.ts';
import type { ModelData } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { Animations } from './animations.ts';
import { ColladaDocument } from './document.ts';
import { Scene } from './scene.ts';

/** (x, y, z) becomes (-y, x, z). */
const X_UP: Quat = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

export async function readCollada(context: ReadContext): Promise<ModelData> {
  const builder = new ModelBuilder(context, 'collada');
  const { faults, model } = builder;
  const document = new ColladaDocument(await context.bytes(), faults);
  const frame = frameOf(document);
  const scene = new Scene(document, builder);
  model.clips = new Animations(document, scene).clips(new Baker(faults, frame.factor));
  return builder.finish(frame);
}

function frameOf(document: ColladaDocument): Frame {
  const { root } = document;
  const unit = root.child('asset', 'unit');
  const factor = Number(unit?.attributes.meter?.replace(',', '.') ?? 1);
  if (unit && !(factor > 1e-12 && factor < 1e12)) throw document.fault(unit, `is ${unit.attributes.meter} metres long`);
  const up = root.child('asset', 'up_axis')?.text.trim().toUpperCase();
  return { factor, turn: up === 'Z_UP' ? Z_UP : up === 'X_UP' ? X_UP : undefined };
}
