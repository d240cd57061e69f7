import { type Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { Unfit } from './faults.ts';
import type { Form } from './fit.ts';
import { type Pose, scaleOf } from './frames.ts';
import type { Jolt } from './jolt/runtime.ts';
import { hullPoints, joinedTriangles, roundPoints, type Triangles } from './outlines.ts';
import { bluntSeams, SEAM_MATERIALS, seamsOf } from './scenery/seams.ts';
import type { Space } from './space.ts';

/** In metres. Jolt is not to be trusted with anything thinner, or longer. */
const THINNEST = 0.001;
const LONGEST = 1e6;
const PLANE_REACH = 20_000;
/** What building a mesh takes at its peak. */
const TRIANGLE_BYTES = 220;
const NO_HEIGHT = 3.4028234663852886e38;

export interface Stuff {
  readonly density: number;
  readonly skin: number | null;
}

/** A shape, and how its maker had to change it. */
export interface Made {
  readonly shape: Jolt.Shape;
  /** Where it is, if not at the origin. */
  readonly offset?: Vector3;
  readonly repair?: string;
}

const UNIT = new Matrix4();

/** Makes Jolt's shapes, and shares equal ones. A shape lasts until the next `sweep` at which no body has it. */
export class Shapes {
  readonly #space: Space;
  readonly #byKey = new Map<string, Made>();
  readonly #keys = new Map<Jolt.Shape, string>();
  /** Those that may have no user. */
  readonly #doubtful = new Set<Jolt.Shape>();
  readonly #parts = new Map<Jolt.Shape, Jolt.Shape[]>();
  readonly #numbers = new WeakMap<object, number>();
  #count = 0;

  constructor(space: Space) {
    this.#space = space;
  }

  /** A form with a stretch baked in. */
  of(form: Form, stuff: Stuff, stretch: Matrix4 = UNIT): Made {
    const key = JSON.stringify([form, stuff.density, stuff.skin, stretch.elements], (name, value) =>
      name === 'geometry' ? this.nameOf(value.values) : name === 'heights' ? this.nameOf(value) : value,
    );
    return this.shared(key, () => this.#make(form, stuff, stretch));
  }

  /** For keys. */
  nameOf(object: object): number {
    if (!this.#numbers.has(object)) this.#numbers.set(object, ++this.#count);
    return this.#numbers.get(object) as number;
  }

  shared(key: string, make: () => Made): Made {
    const made = this.#byKey.get(key) ?? make();
    this.#byKey.set(key, made);
    this.#keys.set(made.shape, key);
    return made;
  }

  /** Has the next sweep look at some shapes, whose user is going. */
  doubt(shapes: Iterable<Jolt.Shape>): void {
    for (const shape of shapes) this.#doubtful.add(shape);
  }

  sweep(): void {
    // A compound holds its parts, so they come free only after it.
    for (let freed = this.#doubtful.size > 0; freed; ) {
      freed = false;
      for (const shape of this.#doubtful) {
        if (shape.GetRefCount() > 1) continue;
        this.#byKey.delete(this.#keys.get(shape) as string);
        this.#keys.delete(shape);
        this.#doubtful.delete(shape);
        this.doubt(this.#parts.get(shape) ?? []);
        this.#parts.delete(shape);
        shape.Release();
        this.#space.heap.relieve();
        freed = true;
      }
    }
    if (this.#doubtful.size > 0) this.#doubtful.clear();
  }

  /** Takes over a shape that Jolt has just made. */
  keep(shape: Jolt.Shape): Jolt.Shape {
    const plain = this.#space.api.castObject(shape, this.#space.api.Shape);
    plain.AddRef();
    this.#doubtful.add(plain);
    return plain;
  }

  /** Destroys the settings. */
  #create(settings: Jolt.ShapeSettings): Jolt.Shape {
    const result = settings.Create();
    const outcome = result.IsValid() ? this.keep(result.Get()) : result.GetError().c_str();
    result.Clear();
    this.#space.api.destroy(settings);
    if (typeof outcome === 'string') throw new Unfit(`its shape cannot be built (${outcome})`);
    return outcome;
  }

  compound(parts: readonly (Pose & { shape: Jolt.Shape })[]): Jolt.Shape {
    const { api, scratch, heap } = this.#space;
    const [first] = parts;
    if (parts.length === 1 && first.position.lengthSq() === 0 && first.rotation.equals(new Quaternion()))
      return first.shape;
    heap.ask(parts.length * 400);
    const settings = new api.StaticCompoundShapeSettings();
    for (const { shape, position, rotation } of parts)
      settings.AddShapeShape(scratch.vector(position), scratch.quat(rotation), shape, 0);
    const whole = this.#create(settings);
    this.#parts.set(
      whole,
      parts.map(({ shape }) => shape),
    );
    return whole;
  }

  /** `neighbours` are the boxes of other shapes in which its surface goes on. */
  mesh({ positions, indices }: Triangles, quickly = false, neighbours: readonly Box3[] = []): Jolt.Shape {
    const { api, heap } = this.#space;
    const count = indices.length / 3;
    heap.ask(count * TRIANGLE_BYTES);
    const settings = new api.MeshShapeSettings();
    settings.mTriangleVertices.resize(positions.length / 3);
    settings.mIndexedTriangles.resize(count);
    api.HEAPF32.set(positions, api.getPointer(settings.mTriangleVertices.at(0)) / 4);
    const start = api.getPointer(settings.mIndexedTriangles.at(0)) / 4;
    // Each is three indices, a material and user data.
    const words = api.HEAPU32.fill(0, start, start + count * 5);
    for (let i = 0; i < indices.length; i++) words[start + i + Math.floor(i / 3) * 2] = indices[i];
    if (quickly) settings.mBuildQuality = api.MeshShapeSettings_EBuildQuality_FavorBuildSpeed;
    const hasSeams = neighbours.length > 0;
    if (hasSeams) {
      const seams = seamsOf({ positions, indices }, neighbours);
      for (let i = 0; i < count; i++) words[start + i * 5 + 3] = seams[i];
      const material = new api.PhysicsMaterial();
      for (let i = 0; i < SEAM_MATERIALS; i++) settings.mMaterials.push_back(material);
    }
    settings.Sanitize();
    const shape = this.#create(settings);
    if (hasSeams) bluntSeams(api, shape);
    return shape;
  }

  /** Flat or empty points give a thin box. */
  hull(points: readonly number[], stuff: Stuff): Made {
    const { api, scratch, heap } = this.#space;
    const [low, high] = [new Vector3().setScalar(Infinity), new Vector3().setScalar(-Infinity)];
    const corners = Array.from({ length: points.length / 3 }, (_, i) => new Vector3().fromArray(points, i * 3));
    for (const corner of corners) {
      low.min(corner);
      high.max(corner);
    }
    const [size, offset] = [high.clone().sub(low), low.clone().lerp(high, 0.5)];
    checkLength(size.length());
    heap.ask(64 * 1024);
    const build = (nudges: readonly Vector3[]): Jolt.Shape => {
      const settings = new api.ConvexHullShapeSettings();
      for (const corner of corners)
        for (const nudge of nudges) settings.mPoints.push_back(scratch.vector(corner.clone().sub(offset).add(nudge)));
      settings.mHullTolerance = Math.min(0.001, size.length() / 1000 + 1e-5);
      settings.mMaxConvexRadius = Math.min(stuff.skin ?? Math.min(0.05, Math.min(...size) / 20), Math.min(...size) / 2);
      settings.mMaxErrorConvexRadius = Math.max(settings.mMaxConvexRadius, 1e-4);
      settings.mDensity = stuff.density;
      return this.#create(settings);
    };
    if (Math.min(...size) >= THINNEST) {
      try {
        const shape = build([new Vector3()]);
        if (shape.GetVolume() > (THINNEST * size.lengthSq()) / 1000) return { shape, offset };
      } catch {
        // They lie on a line.
      }
    }
    const depth = Math.max(THINNEST, size.length() / 1000);
    const tetrahedron = [
      [1, 1, 1],
      [1, -1, -1],
      [-1, 1, -1],
      [-1, -1, 1],
    ].map((signs) => new Vector3(...signs).multiplyScalar(depth));
    return { shape: build(tetrahedron), offset, repair: 'its shape has no volume, so it has been thickened' };
  }

  #make(form: Form, stuff: Stuff, stretch: Matrix4): Made {
    const { api, scratch, heap } = this.#space;
    const scale = scaleOf(stretch);
    heap.ask(1024);
    switch (form.shape) {
      case 'mesh': {
        const { min, max } = form.geometry.bounds ?? { min: [0], max: [0] };
        checkLength((Math.max(...[...min, ...max].map(Math.abs)) * Math.max(...scale)) / 16);
        heap.ask(form.geometry.triangleCount * 20);
        return { shape: this.mesh(joinedTriangles(form.geometry.values, stretch)) };
      }
      case 'convex':
        return this.hull(hullPoints(form.pieces, stretch), stuff);
      case 'heightfield':
        return { shape: this.#heightField(form, stretch) };
      case 'plane': {
        if (form.size) {
          const slab = this.#make(
            { shape: 'box', size: [form.size[0], 0.1 / (scale.y || 1), form.size[2]] },
            stuff,
            stretch,
          );
          return { ...slab, offset: new Vector3(0, -0.05, 0) };
        }
        const plane = new api.Plane(scratch.xyz(0, 1, 0), 0);
        const shape = this.#create(new api.PlaneShapeSettings(plane, undefined, PLANE_REACH));
        api.destroy(plane);
        return { shape };
      }
      default:
        return this.#primitive(form, stuff, stretch);
    }
  }

  #primitive(form: Form & { shape: 'box' | 'sphere' | 'capsule' | 'cylinder' }, stuff: Stuff, stretch: Matrix4): Made {
    const { api, scratch } = this.#space;
    const { x, y, z } = scaleOf(stretch);
    const sheared = [4, 8, 9].some((at) => stretch.elements[at] !== 0);
    const differ = (a: number, b: number): boolean => Math.abs(a - b) > 1e-4 * Math.max(a, b);
    if (form.shape !== 'box' && (sheared || differ(x, z) || (form.shape !== 'cylinder' && differ(x, y))))
      return this.hull(roundPoints(form, stretch), stuff);
    if (form.shape === 'box' && sheared) {
      const corner = (i: number): Vector3 =>
        new Vector3(...form.size.map((size, axis) => size * (((i >> axis) & 1) - 0.5)));
      return this.hull(Array.from({ length: 8 }, (_, i) => corner(i).applyMatrix4(stretch).toArray()).flat(), stuff);
    }

    let repair: string | undefined;
    const sound = (length: number, least = THINNEST / 2): number => {
      checkLength(length);
      if (length < least * 0.999)
        repair = `a size of its ${form.shape} is zero or too small, so it has been made ${THINNEST * 1000} mm`;
      return Math.max(length, least);
    };
    const skin = (...halves: number[]): number =>
      Math.min(stuff.skin ?? Math.min(0.05, Math.min(...halves) / 10), ...halves);
    let settings: Jolt.ConvexShapeSettings;
    let offset: Vector3 | undefined;
    if (form.shape === 'box') {
      const [a, b, c] = [x, y, z].map((factor, axis) => sound((Math.abs(form.size[axis]) * factor) / 2));
      settings = new api.BoxShapeSettings(scratch.xyz(a, b, c), skin(a, b, c));
    } else if (form.shape === 'sphere') settings = new api.SphereShapeSettings(sound(form.radius * x));
    else {
      const widest = sound(Math.max(form.radius, form.topRadius) * x);
      const [bottom, top] = form.radius > form.topRadius ? [widest, form.topRadius * x] : [form.radius * x, widest];
      const half = sound((form.height * y) / 2);
      const tapers = form.radius !== form.topRadius;
      const shaft = half - (tapers ? (top + bottom) / 2 : widest);
      if (form.shape === 'cylinder' && tapers)
        settings = new api.TaperedCylinderShapeSettings(half, top, bottom, skin(half, top, bottom));
      else if (form.shape === 'cylinder') settings = new api.CylinderShapeSettings(half, widest, skin(half, widest));
      else if (shaft < 1e-5) settings = new api.SphereShapeSettings(widest);
      else if (!tapers) settings = new api.CapsuleShapeSettings(shaft, widest);
      else {
        settings = new api.TaperedCapsuleShapeSettings(shaft, Math.max(top, THINNEST), Math.max(bottom, THINNEST));
        offset = new Vector3(0, (bottom - top) / 2, 0);
      }
    }
    settings.mDensity = stuff.density;
    return { shape: this.#create(settings), offset, repair };
  }

  #heightField({ heights, columns, size }: Form & { shape: 'heightfield' }, stretch: Matrix4): Jolt.Shape {
    const { api, scratch, heap } = this.#space;
    const rows = heights.length / columns;
    if (!Number.isInteger(rows) || Math.min(rows, columns) < 2)
      throw new Unfit(`its ${heights.length} heights do not make two or more rows of ${columns}`);
    const extent = scaleOf(stretch).multiply(new Vector3(size[0], 1, size[2]));
    if (!(Math.min(extent.x, extent.z) >= THINNEST)) throw new Unfit('its height field has no area');
    checkLength(extent.length());
    // Jolt's are square, in blocks of two.
    const side = Math.max(4, Math.ceil(Math.max(rows, columns) / 2) * 2);
    heap.ask(side * side * 12);
    const settings = new api.HeightFieldShapeSettings();
    settings.mSampleCount = side;
    settings.mOffset = scratch.xyz(-extent.x / 2, 0, -extent.z / 2);
    settings.mScale = scratch.xyz(extent.x / (columns - 1), 1, extent.z / (rows - 1));
    settings.mHeightSamples.resize(side * side);
    const start = api.getPointer(settings.mHeightSamples.data()) / 4;
    const floats = api.HEAPF32.fill(NO_HEIGHT, start, start + side * side);
    const mirrored = stretch.elements[0] < 0;
    for (let i = 0; i < heights.length; i++) {
      const height = Math.min(Math.max(heights[i] * extent.y, -LONGEST), LONGEST);
      floats[start + Math.floor(i / columns) * side + (mirrored ? columns - 1 - (i % columns) : i % columns)] = height;
    }
    return this.#create(settings);
  }
}

function checkLength(length: number): void {
  if (!(length <= LONGEST)) throw new Unfit(`its shape is over ${LONGEST / 1000} km across`);
}
