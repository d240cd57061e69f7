import { type Box3, Vector3 } from 'three/webgpu';
import type { Portals } from '../../portals/portals.ts';
import type { Guest } from '../../portals/straddling.ts';
import { planesOf, type View } from '../../scene/view.ts';
import type { DrawLists } from '../batching/draw-lists.ts';
import type { Drawings } from '../drawers/drawings.ts';
import type { Parts } from '../parts/parts.ts';
import { type CachedPicture, framedView, framingOf } from './cached-picture.ts';
import { nearestFirst, type Opening, openingsIn } from './openings.ts';
import type { PictureCache } from './picture-cache.ts';
import { type Sight, sightThrough, warped, wholeSight } from './sight.ts';

/** The most views through portals in one frame. The largest on screen come first, and the rest are closed. */
export const MAX_PORTAL_VIEWS = 32;
/** A range that starts this many times as far away as its portal is not narrowed: the coverage buffer would clip that. */
const OPENING_REACH = 1e4;
/** Any nearer, and the coverage buffer could not tell a range's far depths apart. */
const NEARER_OCCLUDERS = 100;

interface SurveyParts {
  lists: DrawLists;
  drawings: Drawings;
  parts: Parts;
  /** Pixels for each CSS pixel. */
  density: number;
  cache: PictureCache;
  portals: Portals;
  guests: readonly Guest[];
  reversedDepth: boolean;
  /** The views themselves are culled as this one, if it is given. */
  frozen: View | null;
  /** A view of that size can layer the meshes that have fewer maps than this. */
  layerRoom(view: View, size: readonly number[]): number;
}

/** The way to a sight: the portals that lead there, and the cached picture that it is part of, if any. */
interface Path {
  readonly key: string;
  readonly picture: CachedPicture | null;
}

/** Finds and culls all that one frame's views see through portals. */
export class Survey {
  /** The views' own first. */
  readonly sights: Sight[] = [];
  /** The pictures that have to be drawn again. */
  readonly retaken = new Map<CachedPicture, Sight>();
  readonly #parts: SurveyParts;
  readonly #waiting: { parent: Sight; opening: Opening; path: Path }[] = [];
  #roots = 0;

  constructor(parts: SurveyParts) {
    this.#parts = parts;
  }

  /** Culls some views, and returns them with all that they see. The observer's own come first. */
  add(roots: readonly Sight[]): Sight[] {
    const before = this.sights.length;
    for (const root of roots) {
      const index = this.#roots++;
      this.#cull(root, { key: `${index}`, picture: null }, root.view.aside ? -1 : index);
    }
    while (this.#waiting.length > 0) {
      const [{ parent, opening, path }] = this.#waiting.splice(-1);
      this.#open(parent, opening, path, this.sights.length - this.#roots < MAX_PORTAL_VIEWS);
    }
    return this.sights.slice(before);
  }

  #open(parent: Sight, opening: Opening, from: Path, affordable: boolean): void {
    const { cache, reversedDepth } = this.#parts;
    const key = `${from.key} ${opening.portal.node.serial}`;
    const framing = from.picture ? null : framingOf(parent, opening);
    opening.picture = framing ? cache.get(key, framing, affordable) : undefined;
    const { picture } = opening;
    if (!affordable) return;
    if (!framing || !picture) {
      opening.sight = sightThrough(parent, opening, reversedDepth);
      this.#cull(opening.sight, { key, picture: from.picture });
    } else if (!picture.serves(framing)) {
      picture.retake(framing);
      const sight = wholeSight(
        framedView(framing, parent.view, opening),
        framing.size,
        reversedDepth,
        parent.depth + 1,
      );
      this.retaken.set(picture, sight);
      this.#cull(sight, { key, picture });
    }
  }

  #cull(sight: Sight, path: Path, own = -1): void {
    const { lists, portals, frozen, drawings, parts, density } = this.#parts;
    const { seen, rectangle } = sight;
    const pixels = [rectangle[2] - rectangle[0], rectangle[3] - rectangle[1]] as const;
    const here = portals.in(seen.sector ?? null);
    let openings = here.length > 0 && !seen.reflected ? openingsIn(sight, here) : [];
    for (const range of sight.ranges) {
      const { far } = range;
      const near = Math.max(range.near, seen.near);
      // Walls in a nearer range hide things in this one, so they are culled with it, and the GPU clips them.
      const borrows = sight.depth === 0 && lists.culling.settings.occlusion;
      const from = borrows ? Math.max(near / NEARER_OCCLUDERS, seen.near) : near;
      const part = { ...seen, near: from, far, opening: near < OPENING_REACH * seen.near ? seen.opening : undefined };
      const room = this.#parts.layerRoom(sight.view, sight.size);
      const list = lists.cull(part, 'color', pixels, frozen && own >= 0 ? frozen : part, room);
      openings = openings.filter((one) => !(one.nearest > near && one.farthest < far && lists.hides(padded(one))));
      if (!drawings.empty || parts.blend) {
        const [view, hides] = [{ ...part, near }, (box: Box3): boolean => lists.hides(box)];
        const culled = { view, whole: seen, pixels, density, hides, own: range === sight.ranges.at(-1) ? own : -1 };
        const drawn = [...parts.blendedIn(culled), ...drawings.cull(culled)].sort(
          (a, b) => b.distance - a.distance || 0,
        );
        lists.interleave(list, view, drawn);
        if (path.picture) path.picture.hasDrawings ||= drawn.length > 0;
      }
      sight.layers.push({ range, list, guests: [], masks: null });
    }
    this.sights.push(sight);
    path.picture?.views.push(seen);
    this.#addGuests(sight);
    if (openings.length === 0) return;
    sight.openings.push(...nearestFirst(openings));
    for (const opening of openings)
      if (sight.depth < opening.portal.depth) this.#waiting.push({ parent: sight, opening, path });
    this.#waiting.sort((a, b) => a.opening.area - b.opening.area);
  }

  #addGuests({ seen, layers }: Sight): void {
    const { lists, guests } = this.#parts;
    for (const { sector, home, box, meshes, warp, scale } of guests) {
      if (sector !== (seen.sector ?? null) || isOutside(box.clone().applyMatrix4(warp), seen)) continue;
      const [back, slots] = [warp.clone().invert(), meshes.map(({ index }) => index)];
      for (const layer of layers) {
        const view = { ...warped(layer.range, back, 1 / scale), sector: home, clip: [] };
        layer.guests.push({ view, list: lists.only(view, slots) });
      }
    }
  }
}

/** A wall that is flush with a portal must not hide it. */
function padded({ box, farthest }: Opening): Box3 {
  return box.clone().expandByScalar(1e-3 * farthest);
}

function isOutside(box: Box3, view: View): boolean {
  const centre = box.getCenter(new Vector3());
  return planesOf(view, [0, 0, 0]).some((plane) => plane.distanceToPoint(centre) < 0 && !box.intersectsPlane(plane));
}
