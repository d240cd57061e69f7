import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
  TorusGeometry,
} from 'three';
import { field } from '../core/fields.ts';
import { defineGenerator } from '../core/generator.ts';
import { Geometry } from './geometry.ts';

// Each shape is centred on the origin, stands along Y, and has normals and texture coordinates. Sizes are metres.

export interface Detail {
  /** Steps around a round shape (32 unless given), or along each side of a plane (1). At most 2,048. */
  segments?: number;
}

const length = field.number({ min: 0 });

function checkSizes(shape: string, sizes: Record<string, number>): void {
  for (const [name, size] of Object.entries(sizes)) length.parse(size, `${shape} ${name}`);
}

function steps({ segments }: Detail, initial = 32, min = 3): number {
  return field.number({ min, max: 2048, integer: true }).parse(segments ?? initial, 'segments');
}

/** A curved shape needs smooth tangents, or anisotropy and normal maps show its facets. */
function adoptCurved(source: BufferGeometry): Geometry {
  source.computeTangents();
  return adopt(source);
}

function adopt({ attributes, index }: BufferGeometry): Geometry {
  const uvs = attributes.uv.array as Float32Array;
  for (let i = 1; i < uvs.length; i += 2) uvs[i] = 1 - uvs[i];
  return new Geometry({
    topology: 'triangles',
    origin: [0, 0, 0],
    positions: attributes.position.array as Float32Array,
    normals: attributes.normal.array as Float32Array,
    tangents: attributes.tangent?.array as Float32Array | undefined,
    uvs,
    indices: index?.array as Uint16Array | Uint32Array,
  });
}

export const box = defineGenerator(
  'box',
  (width: number = 1, height: number = width, depth: number = width): Geometry => {
    checkSizes('box', { width, height, depth });
    return adopt(new BoxGeometry(width, height, depth));
  },
);

export const sphere = defineGenerator('sphere', (radius: number = 0.5, detail: Detail = {}): Geometry => {
  checkSizes('sphere', { radius });
  return adoptCurved(new SphereGeometry(radius, steps(detail), Math.ceil(steps(detail) / 2)));
});

export const cylinder = defineGenerator(
  'cylinder',
  (radius: number = 0.5, height: number = 1, detail: Detail = {}): Geometry => {
    checkSizes('cylinder', { radius, height });
    return adoptCurved(new CylinderGeometry(radius, radius, height, steps(detail)));
  },
);

/** Its tip is at +Y. */
export const cone = defineGenerator(
  'cone',
  (radius: number = 0.5, height: number = 1, detail: Detail = {}): Geometry => {
    checkSizes('cone', { radius, height });
    return adoptCurved(new ConeGeometry(radius, height, steps(detail)));
  },
);

/** `height` is from tip to tip, and at least twice the radius. */
export const capsule = defineGenerator(
  'capsule',
  (radius: number = 0.5, height: number = 4 * radius, detail: Detail = {}): Geometry => {
    checkSizes('capsule', { radius });
    field.number({ min: 2 * radius }).parse(height, 'capsule height');
    return adoptCurved(new CapsuleGeometry(radius, height - 2 * radius, Math.ceil(steps(detail) / 4), steps(detail)));
  },
);

/** Lies flat, facing +Y, with the top of an image to the north. */
export const plane = defineGenerator(
  'plane',
  (width: number = 1, depth: number = width, detail: Detail = {}): Geometry => {
    checkSizes('plane', { width, depth });
    const source = new PlaneGeometry(width, depth, steps(detail, 1, 1), steps(detail, 1, 1));
    return adopt(layFlat(source));
  },
);

/** Lies flat. `radius` reaches the middle of the tube. */
export const torus = defineGenerator(
  'torus',
  (radius: number = 0.5, tube: number = radius / 3, detail: Detail = {}): Geometry => {
    checkSizes('torus', { radius, tube });
    return adoptCurved(
      layFlat(new TorusGeometry(radius, tube, Math.max(3, Math.ceil(steps(detail) / 2)), steps(detail))),
    );
  },
);

/** Turns +Z to +Y by swapping, which leaves no rounding behind. */
function layFlat(source: BufferGeometry): BufferGeometry {
  for (const attribute of [source.attributes.position, source.attributes.normal]) {
    for (let i = 0; i < attribute.count; i++)
      attribute.setXYZ(i, attribute.getX(i), attribute.getZ(i), 0 - attribute.getY(i));
  }
  return source;
}
