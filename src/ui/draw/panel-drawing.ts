import { type Box3, Frustum, type Plane, Vector3 } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import type { DrawerFrame, DrawerTools, DrawerView, Drawing, Drawn } from '../../render/drawers/drawer.ts';
import { planesOf } from '../../scene/view.ts';
import type { PanelModel } from '../panels/model.ts';
import type { Shows } from '../panels/shows.ts';
import type { Surface } from '../panels/surface/surface.ts';
import { PanelMaterials } from './panel-materials.ts';
import type { PagePictures } from './panel-pictures.ts';
import { Sheets } from './panel-sheets.ts';

/** A surface that is out of sight for this many drawn frames gives its memory back. */
const PATIENCE = 300;
const NOTHING: readonly Drawn[] = [];

interface Known {
  version: number;
  model: PanelModel | null;
  bounds: Box3;
  /** Null unless it was lately in sight. */
  sheets: Sheets | null;
}

/** The panels of the world on one device, and the images of those on the page. */
export class PanelDrawing implements Drawing {
  readonly #shows: Shows;
  readonly #tools: DrawerTools;
  readonly #pictures: PagePictures | null;
  readonly #known = new Map<Surface, Known>();
  #materials: PanelMaterials | null = null;
  #origin: Vec3 = [0, 0, 0];
  #frame = 0;
  #version = -1;

  constructor(shows: Shows, tools: DrawerTools, pictures: PagePictures | null) {
    this.#shows = shows;
    this.#tools = tools;
    this.#pictures = pictures;
  }

  readonly #shaders = (): PanelMaterials => {
    this.#materials ??= new PanelMaterials();
    return this.#materials;
  };

  update(): boolean {
    const shows = this.#shows;
    shows.update();
    this.#pictures?.update(this.#tools, this.#shaders);
    let stale = shows.version !== this.#version && this.#takeStock();
    for (const [surface, known] of this.#known) {
      if (known.version === surface.version) continue;
      stale = true;
      const { model } = surface.face;
      // Asking starts the decoding, which `engine.ready` then waits for.
      for (const { values } of model === known.model ? [] : model.images)
        if (values.texture) this.#tools.image(values.texture);
      Object.assign(known, { version: surface.version, model, bounds: surface.bounds });
    }
    return stale;
  }

  /** Returns whether any has gone. */
  #takeStock(): boolean {
    const present = new Set(this.#shows.surfaces.values());
    const gone = [...this.#known].filter(([surface]) => !present.has(surface));
    for (const [surface, { sheets }] of gone) {
      sheets?.dispose();
      this.#known.delete(surface);
    }
    for (const surface of present)
      if (!this.#known.has(surface))
        this.#known.set(surface, { version: -1, model: null, bounds: surface.bounds, sheets: null });
    this.#version = this.#shows.version;
    return gone.length > 0;
  }

  begin({ origin }: DrawerFrame): void {
    this.#origin = origin;
    this.#frame++;
  }

  cull({ view, pixels, hides }: DrawerView): readonly Drawn[] {
    if (this.#known.size === 0) return NOTHING;
    const frustum = new Frustum(...(planesOf(view, [0, 0, 0]) as [Plane]));
    const eye = new Vector3().setFromMatrixPosition(view.pose);
    const back = new Vector3().setFromMatrixColumn(view.pose, 2);
    const drawn: Drawn[] = [];
    for (const [surface, known] of this.#known) {
      const { bounds } = known;
      if (surface.sector !== (view.sector ?? null) || !frustum.intersectsBox(bounds)) continue;
      const { toWorld, toPixels, face } = surface;
      const depth = view.orthographic ? 1 : Math.max(bounds.distanceToPoint(eye), view.near);
      const density = (toWorld.getMaxScaleOnAxis() * pixels[1]) / ((view.top - view.bottom) * depth);
      if (!(density * Math.max(face.layout.width, face.layout.height) >= 1) || hides(bounds)) continue;
      known.sheets ??= new Sheets(surface, this.#tools, this.#shaders());
      const { sheets } = known;
      if (sheets.seen !== this.#frame) sheets.place(this.#origin);
      sheets.seen = this.#frame;
      const towardsEye = view.orthographic
        ? back.clone().transformDirection(toPixels)
        : eye.clone().applyMatrix4(toPixels);
      // A panel is solid, so it goes before all that is blended.
      for (const object of sheets.seenFrom(towardsEye.z > 0, density))
        drawn.push({ object, distance: Infinity, triangles: 2 });
    }
    return drawn;
  }

  end(): void {
    for (const known of this.#known.values()) {
      const { sheets } = known;
      if (sheets?.seen === this.#frame) sheets.paint();
      else if (sheets && this.#frame - sheets.seen > PATIENCE) {
        sheets.dispose();
        known.sheets = null;
      }
    }
  }

  dispose(): void {
    for (const { sheets } of this.#known.values()) sheets?.dispose();
    this.#pictures?.dispose();
    this.#materials?.dispose();
  }
}
