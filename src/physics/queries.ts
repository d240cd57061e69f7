import { Box3, Quaternion, Ray, Vector3 } from 'three';
import { field, invalid } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { castOnTiles } from '../picking/land-hits.ts';
import { raycast, unitDirection } from '../picking/raycast.ts';
import { checkDistance, checkOptions, checkPoint } from '../picking/scope.ts';
import { type PlacedTiles, placedStands } from '../scene/land.ts';
import { Collider } from './components/index.ts';
import type { Form } from './fit.ts';
import type { Jolt } from './jolt/runtime.ts';
import { toVector } from './jolt/scratch.ts';
import { accepts, NO_FILTER } from './layers.ts';
import { type Patch, wholePatch } from './scenery/patches.ts';
import type { Prop, Props } from './scenery/props.ts';
import { stretchesOver } from './scenery/stretches.ts';
import type { CastHit, CastOptions, CastShape } from './service.ts';
import type { Solid } from './solid.ts';
import type { Space } from './space.ts';

const KEYS = ['distance', 'sector', 'collidesWith', 'ignores', 'filter', 'triggers', 'walkable'];
const USUAL_DISTANCE = 10_000;
const FARTHEST = 1e7;
const names = field.list(field.string());
const size = field.number({ min: 0, max: 1e5 });
const castShape = field.record({
  shape: field.choice('sphere', 'box', 'capsule', 'cylinder'),
  radius: size,
  height: size,
  size: field.vec3(),
  rotation: field.quat(),
});

/** What one query may find. */
interface Search {
  readonly sector: Node | null;
  readonly distance: number;
  takes(solid: Solid): boolean;
  /** Null if it takes no scenery. */
  readonly takesMesh: ((node: Node) => boolean) | null;
  /** The terrains and trunks that it takes. */
  readonly tiled: readonly PlacedTiles[];
}

/** A shape at the start of a query. */
interface Probe {
  readonly shape: Jolt.Shape;
  readonly start: Vector3;
  /** A temporary of Jolt's, so make it just before each use. */
  transform(): Jolt.RMat44;
  readonly radius: number;
}

/** Casts and overlaps. Scenery is searched whether or not it has bodies, and is given none, so a query changes nothing. */
export class Queries {
  readonly #world: World;
  readonly #space: Space;
  readonly #props: Props;
  readonly #filter: Jolt.BodyFilterJS;
  #takes: (solid: Solid) => boolean = () => true;

  constructor(world: World, space: Space, props: Props) {
    const { api } = space;
    this.#world = world;
    this.#space = space;
    this.#props = props;
    this.#filter = Object.assign(new api.BodyFilterJS(), {
      ShouldCollide: (id: number) => this.#takes(space.solidWith(api.HEAPU32[id / 4]) as Solid),
      ShouldCollideLocked: () => true,
    });
  }

  #searchFor(options: CastOptions): Search {
    checkOptions('cast options', options, KEYS);
    const { distance = USUAL_DISTANCE, sector = null, filter, triggers, walkable } = options;
    checkDistance(distance, 'distance');
    if (sector) this.#world.checkOwn(sector, 'sector');
    if (filter !== undefined && typeof filter !== 'function') throw invalid('filter', 'a function of a node', filter);
    const groups = {
      collidesWith: names.parse(options.collidesWith ?? [], 'collidesWith'),
      ignores: names.parse(options.ignores ?? [], 'ignores'),
    };
    const { solidities } = this.#props;
    const takes = ({ layer, partLayers, scenery, node }: Solid): boolean =>
      !scenery &&
      layer.sector === sector &&
      Boolean(layer.role === 'trigger' ? triggers : layer.role !== 'barrier' || walkable) &&
      (layer.mixed ? partLayers : [layer]).some((own) => accepts(groups, own)) &&
      (!filter || filter(node));
    const takesMesh = (node: Node): boolean =>
      (walkable ? solidities.of(node) !== null : solidities.of(node) === 'static') && (!filter || filter(node));
    const anyMesh = (walkable || solidities.stopsBodies) && accepts(groups, NO_FILTER);
    return {
      sector,
      distance: Math.min(distance, FARTHEST),
      takes,
      takesMesh: anyMesh ? takesMesh : null,
      tiled: anyMesh ? this.#props.tiledIn(sector).filter(({ node }) => !filter || filter(node)) : [],
    };
  }

  /** Runs a query, and then destroys what it has made. An error in the user's filter must not unwind through Jolt, which holds locks. */
  #run<T>({ takes }: Search, query: (temporary: <Made>(object: Made) => Made) => T): T {
    const made: unknown[] = [];
    const errors: unknown[] = [];
    const outer = this.#takes;
    this.#takes = (solid) => {
      try {
        return takes(solid);
      } catch (error) {
        return errors.push(error) === 0;
      }
    };
    try {
      const result = query((object) => made[made.push(object) - 1] as typeof object);
      if (errors.length > 0) throw errors[0];
      return result;
    } finally {
      this.#takes = outer;
      for (const object of made) this.#space.api.destroy(object);
      this.#space.shapes.sweep();
    }
  }

  #named(id: Jolt.BodyID, part: Jolt.SubShapeID): { solid: Solid; node: Node; collider: Node } {
    const solid = this.#space.solidWith(id.GetIndexAndSequenceNumber()) as Solid;
    return { solid, node: solid.node, collider: solid.parts[part.GetValue() & solid.partMask] };
  }

  raycast(origin: Vec3, direction: Vec3, options: CastOptions): CastHit | null {
    checkPoint(origin, 'origin');
    const space = this.#space;
    const { api, any, scratch } = space;
    const search = this.#searchFor(options);
    const ray = new Ray(new Vector3(...origin), new Vector3(...unitDirection(direction)));
    const hit = this.#run(search, (temporary): CastHit | null => {
      const collector = temporary(new api.CastRayClosestHitCollisionCollector());
      const settings = temporary(new api.RayCastSettings());
      const cast = temporary(
        new api.RRayCast(
          space.pointOf(ray.origin),
          scratch.vector(ray.direction.clone().multiplyScalar(search.distance)),
        ),
      );
      settings.mBackFaceModeTriangles = api.EBackFaceMode_CollideWithBackFaces;
      space.system
        .GetNarrowPhaseQueryNoLock()
        .CastRay(cast, settings, collector, any.trees, any.layers, this.#filter, any.shapes);
      if (!collector.HadHit()) return null;
      const { mBodyID, mSubShapeID2, mFraction } = collector.mHit;
      const { solid, node, collider } = this.#named(mBodyID, mSubShapeID2);
      const distance = mFraction * search.distance;
      const point = ray.at(distance, new Vector3());
      const normal = toVector(solid.body.GetWorldSpaceSurfaceNormal(mSubShapeID2, space.pointOf(point)));
      return {
        node,
        collider,
        distance,
        point: point.toArray(),
        normal: (normal.dot(ray.direction) > 0 ? normal.negate() : normal).toArray(),
      };
    });
    const { sector, takesMesh: filter } = search;
    const mesh =
      filter &&
      raycast(this.#world, origin, direction, {
        sector,
        filter,
        maxDistance: hit?.distance ?? search.distance,
        portals: false,
        cuts: false,
        trunks: false,
      });
    let nearest = mesh
      ? { node: mesh.node, collider: mesh.node, point: mesh.point, normal: mesh.normal, distance: mesh.distance }
      : hit;
    // A filter cannot tell trunks from a mesh on the same node, which may not be solid.
    for (const placed of placedStands(this.#world).filter((each) => search.tiled.includes(each))) {
      const trunk = castOnTiles(
        placed,
        origin,
        ray.direction.toArray(),
        [0, nearest?.distance ?? search.distance],
        true,
      );
      if (!trunk) continue;
      const { node, normal, distance } = trunk;
      nearest = { node, collider: node, point: ray.at(distance, new Vector3()).toArray(), normal, distance };
    }
    return nearest;
  }

  #probe(given: CastShape, origin: Vec3): Probe {
    checkPoint(origin, 'origin');
    const space = this.#space;
    const values = castShape.parse(given, 'shape');
    const form = { ...values, topRadius: values.radius, rotation: undefined } as Form;
    const { shape } = space.shapes.of(form, Collider.schema.defaults);
    const [start, rotation] = [new Vector3(...origin), new Quaternion(...values.rotation).normalize()];
    const transform = (): Jolt.RMat44 =>
      space.api.RMat44.prototype.sRotationTranslation(space.scratch.quat(rotation), space.pointOf(start));
    return { shape, start, transform, radius: shape.GetLocalBounds().GetExtent().Length() };
  }

  /** Visits the patches that a probe may meet, nearest first, for as long as they are nearer than `reach()`. */
  #alongScenery(
    search: Search,
    probe: Probe,
    direction: Vector3,
    reach: () => number,
    visit: (prop: Prop, shape: Jolt.TransformedShape) => void,
  ): void {
    const space = this.#space;
    const { takesMesh } = search;
    if (!takesMesh) return;
    const ray = new Ray(probe.start, direction);
    const entryOf = (box: Box3): number => {
      const wider = box.clone().expandByScalar(probe.radius);
      return wider.containsPoint(ray.origin)
        ? 0
        : (ray.intersectBox(wider, new Vector3())?.distanceTo(ray.origin) ?? Infinity);
    };
    const nearestFirst = <T>(items: readonly T[], boxOf: (item: T) => Box3, use: (item: T) => void): void => {
      const ranked = items.map((item) => ({ item, entry: entryOf(boxOf(item)) })).sort((a, b) => a.entry - b.entry);
      for (const { item, entry } of ranked) if (entry <= reach()) use(item);
    };
    const descend = (prop: Prop, patch: Patch): void => {
      nearestFirst(
        patch.parts,
        (part) => part.box.clone().applyMatrix4(prop.matrix),
        (part) => descend(prop, part),
      );
      const made = patch.parts.length === 0 && this.#props.shapeOf(prop, patch);
      if (!made) return;
      const placed = Object.assign(new space.api.TransformedShape(), {
        mShape: made.shape,
        mShapePositionCOM: space.pointOf(prop.placement, made.anchor.add(toVector(made.shape.GetCenterOfMass()))),
        mShapeRotation: space.scratch.quat(prop.placement.rotation),
      });
      visit(prop, placed);
      space.api.destroy(placed);
    };
    const swept = new Box3().setFromPoints([ray.origin, ray.at(reach(), new Vector3())]).expandByScalar(probe.radius);
    const props = this.#props.within(swept, search.sector).filter(({ node }) => takesMesh(node));
    nearestFirst(
      props,
      ({ box }) => box,
      (prop) => descend(prop, wholePatch(prop.geometry)),
    );
    for (const placed of search.tiled) {
      const met = new Set<string | undefined>();
      for (const box of stretchesOver(placed, ray, probe.radius, reach))
        for (const prop of this.#props.tilesOf(placed, box))
          if (!met.has(prop.tile?.key) && met.add(prop.tile?.key) && entryOf(prop.box) <= reach())
            descend(prop, wholePatch(prop.geometry));
    }
  }

  shapecast(shape: CastShape, origin: Vec3, direction: Vec3, options: CastOptions): CastHit | null {
    const space = this.#space;
    const { api, any, scratch } = space;
    const search = this.#searchFor(options);
    const way = new Vector3(...unitDirection(direction));
    return this.#run(search, (temporary) => {
      const probe = this.#probe(shape, origin);
      const collector = temporary(new api.CastShapeClosestHitCollisionCollector());
      const settings = temporary(new api.ShapeCastSettings());
      settings.mUseShrunkenShapeAndConvexRadius = true;
      settings.mBackFaceModeTriangles = api.EBackFaceMode_CollideWithBackFaces;
      const cast = temporary(
        new api.RShapeCast(
          probe.shape,
          scratch.xyz(1, 1, 1),
          probe.transform(),
          scratch.vector(way.clone().multiplyScalar(search.distance)),
        ),
      );
      let best: CastHit | null = null;
      const take = (nodes: () => Pick<CastHit, 'node' | 'collider'>): void => {
        const distance = collector.HadHit() ? Math.max(collector.mHit.mFraction, 0) * search.distance : Infinity;
        if (distance < (best?.distance ?? Infinity)) {
          const { node, collider } = nodes();
          const normal = toVector(collector.mHit.mPenetrationAxis).normalize().negate().toArray();
          best = {
            node,
            collider,
            distance,
            normal,
            point: toVector(collector.mHit.mContactPointOn2).add(probe.start).toArray(),
          };
        }
        collector.Reset();
      };
      space.system
        .GetNarrowPhaseQueryNoLock()
        .CastShape(
          cast,
          settings,
          space.pointOf(probe.start),
          collector,
          any.trees,
          any.layers,
          this.#filter,
          any.shapes,
        );
      take(() => this.#named(collector.mHit.mBodyID2, collector.mHit.mSubShapeID2));
      this.#alongScenery(
        search,
        probe,
        way,
        () => best?.distance ?? search.distance,
        ({ node }, placed) => {
          placed.CastShape(cast, settings, space.pointOf(probe.start), collector, any.shapes);
          take(() => ({ node, collider: node }));
        },
      );
      return best;
    });
  }

  overlap(shape: CastShape, position: Vec3, options: CastOptions): Node[] {
    const space = this.#space;
    const { api, any, scratch } = space;
    const search = this.#searchFor(options);
    return this.#run(search, (temporary) => {
      const probe = this.#probe(shape, position);
      const [all, one] = [
        temporary(new api.CollideShapeAllHitCollisionCollector()),
        temporary(new api.CollideShapeAnyHitCollisionCollector()),
      ];
      const settings = temporary(new api.CollideShapeSettings());
      settings.mBackFaceMode = api.EBackFaceMode_CollideWithBackFaces;
      const where = () =>
        [probe.shape, scratch.xyz(1, 1, 1), probe.transform(), settings, space.pointOf(probe.start)] as const;
      space.system
        .GetNarrowPhaseQueryNoLock()
        .CollideShape(...where(), all, any.trees, any.layers, this.#filter, any.shapes);
      const found = new Set<Node>();
      for (let i = 0; i < all.mHits.size(); i++)
        found.add(this.#named(all.mHits.at(i).mBodyID2, all.mHits.at(i).mSubShapeID2).node);
      this.#alongScenery(
        search,
        probe,
        new Vector3(0, 1, 0),
        () => 0,
        ({ node }, placed) => {
          placed.CollideShape(...where(), one, any.shapes);
          if (one.HadHit()) found.add(node);
          one.Reset();
        },
      );
      return [...found].sort((a, b) => a.serial - b.serial);
    });
  }
}
