import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { Mesh } from '../../scene/components.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Collider, SoftBody } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { placementOf, sameStretch, setWorldPosition, worldMatrixOf } from '../frames.ts';
import type { Jolt } from '../jolt/runtime.ts';
import { bounded, type Solid } from '../solid.ts';
import { type Actor, type Build, type Kind, STEP } from './actor.ts';
import { SoftMesh } from './soft-mesh.ts';

type Values = ComponentValues<typeof SoftBody>;

const MOST_POINTS = 20_000;
const POINT_BYTES = 1500;
const WEIGHT = 9.81;
/** In metres. Pins that have gone farther in one step have jumped, and the whole goes with them. */
const LONGEST_PULL = 2;
/** A client's own simulation of a loose one may stray from the server's by this share of its size. A step makes up `RETURN` of the rest. */
const [LEEWAY, RETURN] = [0.05, 0.05];

/** A `SoftBody`. Its points are in world axes, about a position that follows their middle. */
export class Soft implements Actor {
  readonly solid: Solid;
  readonly mesh: SoftMesh;
  readonly drives: Node;
  readonly mass: number;
  /** The diagonal of its rest shape. */
  readonly size: number;
  /** The numbers of the points that are held. */
  readonly pins: ReadonlySet<number>;
  readonly #build: Build;
  readonly #stretch: Matrix4;
  /** Its shape is simulated on every machine, but only one moves its node. */
  readonly #isRemote: boolean;
  /** The middle of its rest shape, in its node's space. */
  readonly #middle: Vector3;
  /** Where its first point's position and velocity are in the heap, and the floats from one point to the next. */
  readonly #at: { position: number; velocity: number; stride: number };
  /** World positions before and after the last step, and those to draw. */
  readonly #before: Float64Array;
  readonly #after: Float64Array;
  readonly #between: Float64Array;
  /** Whether what was last drawn is out of date. */
  #isStale = true;
  #isMoving = false;

  constructor(build: Build) {
    const { node, context, key, use } = build;
    const { space } = context;
    const { api, scratch } = space;
    const values = node.get(SoftBody) as Values;
    const geometry = node.get(Mesh)?.geometry;
    if (!geometry?.triangleCount) throw new Unfit('a soft body needs a Mesh of triangles');
    use(geometry);
    if (geometry.triangleCount > MOST_POINTS * 2)
      throw new Unfit(`a soft body may have ${MOST_POINTS * 2} triangles, and it has ${geometry.triangleCount}`);
    const mesh = new SoftMesh(geometry.values);
    const { rotation, stretch } = placementOf(node);
    const points = Array.from({ length: mesh.points.length / 3 }, (_, i) =>
      new Vector3().fromArray(mesh.points, i * 3),
    );
    const boxes = values.pins.map(({ min, max }) =>
      new Box3(new Vector3(...min), new Vector3(...max)).expandByScalar(1e-5),
    );
    this.#build = build;
    this.#stretch = stretch;
    this.#middle = new Box3().setFromPoints(points).getCenter(new Vector3());
    this.drives = node;
    this.mesh = mesh;
    this.mass = Math.min(values.mass, 1e9);
    this.pins = new Set([...points.keys()].filter((i) => boxes.some((box) => box.containsPoint(points[i]))));
    if (boxes.length > 0 && this.pins.size === 0)
      build.repaired('none of its vertices is in its pins, so nothing holds it');
    for (const point of points) point.sub(this.#middle).applyMatrix4(stretch);
    const size = new Box3().setFromPoints(points).getSize(new Vector3()).length();
    if (mesh.faces.length === 0 || !(size > 0.001 && size < 1e5))
      throw new Unfit('its mesh has no size, or is over 100 km across');
    this.size = size;
    this.#isRemote = context.world.isRemote(node);
    const volume = this.#volumeOf(points);
    if (values.type === 'solid' && !(Math.abs(volume) > 1e-6 * size ** 3))
      build.repaired('its mesh holds no volume, so it is cloth');
    space.heap.ask(points.length * POINT_BYTES);

    const role = values.type === 'cloth' ? 'cloth' : 'moving';
    const plan = { key, node, motion: 'soft', sector: sectorOf(node), role, filter: values } as const;
    const surface = { materials: [Collider.schema.defaults], reports: false };
    this.solid = build.own(
      space.add({ ...plan, surface }, (id, layer) => {
        const shared = this.#sharedSettings(points, values, size, volume < 0);
        const settings = new api.SoftBodyCreationSettings(
          shared,
          space.pointOf(this.#worldMiddle()),
          scratch.quat(rotation),
          layer,
        );
        Object.assign(settings, {
          ...{
            mNumIterations: values.iterations,
            mLinearDamping: Math.min(values.damping, 60),
            mFacesDoubleSided: true,
          },
          ...{
            mFriction: Math.min(values.friction, 1e3),
            mRestitution: values.restitution,
            mVertexRadius: Math.min(values.skin, size),
          },
          // Jolt's is pressure times volume.
          mPressure: values.type === 'solid' ? values.pressure * this.mass * WEIGHT * Math.cbrt(Math.abs(volume)) : 0,
        });
        const body = space.bodies.CreateSoftBodyWithID(id, settings);
        api.destroy(settings);
        return body;
      }),
    );
    const motion = api.castObject(this.solid.body.GetMotionProperties(), api.SoftBodyMotionProperties);
    const [first, second] = [0, 1].map((i) => api.getPointer(motion.GetVertex(i)) / 4);
    const { mPositionOffset, mVelocityOffset } = api.SoftBodyVertexTraits.prototype;
    this.#at = { position: first + mPositionOffset / 4, velocity: first + mVelocityOffset / 4, stride: second - first };
    [this.#before, this.#after, this.#between] = [0, 1, 2].map(() => new Float64Array(mesh.points.length));
    space.reaches.set(this.solid, size + values.skin);
    build.onDrop(() => {
      space.reaches.delete(this.solid);
      mesh.release(node);
    });
  }

  #worldMiddle(): Vector3 {
    return this.#middle.clone().applyMatrix4(worldMatrixOf(this.drives));
  }

  #volumeOf(points: readonly Vector3[]): number {
    const { faces } = this.mesh;
    let volume = 0;
    for (let i = 0; i < faces.length; i += 3)
      volume += points[faces[i]]
        .clone()
        .cross(points[faces[i + 1]])
        .dot(points[faces[i + 2]]);
    return volume / 6;
  }

  #sharedSettings(
    points: readonly Vector3[],
    values: Values,
    size: number,
    insideOut: boolean,
  ): Jolt.SoftBodySharedSettings {
    const { api } = this.#build.context.space;
    const { faces } = this.mesh;
    const shared = new api.SoftBodySharedSettings();
    const vertex = new api.SoftBodySharedSettingsVertex();
    for (const [i, { x, y, z }] of points.entries()) {
      Object.assign(vertex.mPosition, { x, y, z });
      vertex.mInvMass = this.pins.has(i) ? 0 : points.length / this.mass;
      shared.mVertices.push_back(vertex);
    }
    const face = new api.SoftBodySharedSettingsFace(0, 0, 0, 0);
    for (let i = 0; i < faces.length; i += 3) {
      for (let corner = 0; corner < 3; corner++) face.set_mVertex(corner, faces[i + (insideOut ? 2 - corner : corner)]);
      shared.AddFace(face);
    }
    // In terms of how far it would give under its own weight, so that they mean the same at any size, mass and fineness.
    const give = (share: number): number => ((1 - share) / Math.max(share, 0.001)) * (size / (this.mass * WEIGHT));
    const stiffness = values.stiffness ?? (values.type === 'cloth' ? 1 : 0.5);
    const attributes = Object.assign(new api.SoftBodySharedSettingsVertexAttributes(), {
      mCompliance: give(stiffness) / 100,
      mShearCompliance: give(stiffness) / 100 + (values.type === 'cloth' ? give(values.bending) / 10 : 0),
      mBendCompliance: give(values.bending) * (values.type === 'cloth' ? 1 : 0.01),
      mLRAType:
        stiffness === 1
          ? api.SoftBodySharedSettings_ELRAType_GeodesicDistance
          : api.SoftBodySharedSettings_ELRAType_None,
    });
    shared.CreateConstraints(
      attributes,
      1,
      values.bending > 0 ? api.SoftBodySharedSettings_EBendType_Distance : api.SoftBodySharedSettings_EBendType_None,
    );
    shared.Optimize();
    for (const object of [vertex, face, attributes]) api.destroy(object);
    return shared;
  }

  get count(): number {
    return this.mesh.points.length / 3;
  }

  /** The world position of each point. */
  read(into: Float64Array = new Float64Array(this.count * 3)): Float64Array {
    const floats = this.#build.context.space.api.HEAPF32;
    const { position, stride } = this.#at;
    const middle = this.solid.centreOfMass.toArray();
    for (let i = 0; i < into.length; i++)
      into[i] = floats[position + Math.floor(i / 3) * stride + (i % 3)] + middle[i % 3];
    return into;
  }

  velocityOf(point: number, into: Vector3): Vector3 {
    return into.fromArray(this.#build.context.space.api.HEAPF32, this.#at.velocity + point * this.#at.stride);
  }

  setVelocityOf(point: number, { x, y, z }: Vector3): void {
    const floats = this.#build.context.space.api.HEAPF32;
    const at = this.#at.velocity + point * this.#at.stride;
    // Jolt keeps a copy of the third in the fourth.
    [floats[at], floats[at + 1], floats[at + 2], floats[at + 3]] = [x, y, z, z];
  }

  get velocity(): Vector3 {
    const [sum, one] = [new Vector3(), new Vector3()];
    for (let point = 0; point < this.count; point++) sum.add(this.velocityOf(point, one));
    return sum.divideScalar(this.count);
  }
  set velocity(velocity: Vector3) {
    const [change, one] = [bounded(velocity).clampLength(0, 500).sub(this.velocity), new Vector3()];
    for (let point = 0; point < this.count; point++)
      if (!this.pins.has(point)) this.setVelocityOf(point, this.velocityOf(point, one).add(change));
    this.solid.wake();
  }

  moved(): boolean {
    const { stretch } = placementOf(this.drives);
    this.#isStale = true;
    if (this.pins.size > 0) return sameStretch(stretch, this.#stretch);
    const position = this.#worldMiddle();
    if (position.distanceTo(this.solid.centreOfMass) > (this.#isRemote ? LONGEST_PULL + this.size : 1e-5)) {
      this.solid.place({ position, rotation: new Quaternion() });
      this.#isMoving = false;
    }
    return sameStretch(stretch, this.#stretch);
  }

  #keepUp(): void {
    const { centreOfMass } = this.solid;
    const gap = this.#worldMiddle().sub(centreOfMass);
    const beyond = gap.length() - LEEWAY * this.size;
    if (beyond > 0.01 * this.size)
      this.solid.place({ position: centreOfMass.add(gap.setLength(beyond * RETURN)), rotation: new Quaternion() });
  }

  beforeStep(): void {
    if (this.#isRemote && this.pins.size === 0) this.#keepUp();
    const [matrix, pull, point] = [worldMatrixOf(this.drives), new Vector3(), new Vector3()];
    const now = this.read(this.#before);
    for (const pin of this.pins) {
      pull
        .fromArray(this.mesh.points, pin * 3)
        .applyMatrix4(matrix)
        .sub(point.fromArray(now, pin * 3));
      const distance = pull.length();
      if (distance > LONGEST_PULL) this.#build.renew();
      const moves = distance > 1e-4 && distance <= LONGEST_PULL;
      this.setVelocityOf(pin, pull.multiplyScalar(moves ? 1 / STEP : 0));
      if (moves) this.solid.wake();
    }
    this.#isMoving = this.solid.awake;
  }

  afterStep(): void {
    const { context, node } = this.#build;
    this.#isMoving ||= this.solid.awake;
    if (!this.#isMoving) return;
    this.#isStale = true;
    this.read(this.#after);
    if (!Number.isFinite(this.#after[0] + this.solid.centreOfMass.x)) context.poses.broken.push(node);
    else if (this.pins.size === 0 && !this.#isRemote) {
      const position = this.solid.centreOfMass.sub(this.#worldMiddle()).add(new Vector3(...node.worldPosition));
      context.poses.move(node, () => setWorldPosition(node, position));
    }
  }

  draw(alpha: number): void {
    if (!this.#isStale) return;
    const [before, after, between] = [this.#before, this.#after, this.#between];
    if (this.#isMoving)
      for (let i = 0; i < between.length; i++) between[i] = before[i] + (after[i] - before[i]) * alpha;
    else this.read(between);
    this.#isStale = this.#isMoving;
    if (Number.isFinite(between[0]))
      this.mesh.draw(this.drives, between, new Matrix4().fromArray(this.drives.drawnMatrix).invert());
  }
}

export const soft: Kind<Soft> = {
  name: 'soft',
  components: [SoftBody],
  reads: [SoftBody, Mesh],
  wants: (node) => node.has(SoftBody),
  build: (build) => new Soft(build),
};
