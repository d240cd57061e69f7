import { LinearMipmapLinearFilter, Matrix4, SRGBColorSpace, Texture } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import type { DrawerTools } from '../../render/drawers/drawer.ts';
import type { Rect } from '../panels/surface/layout.ts';
import type { Surface } from '../panels/surface/surface.ts';
import { SIZES } from '../panels/theme.ts';
import { inset } from './panel-brush.ts';
import { type PanelMaterials, Quad } from './panel-materials.ts';
import { nodesInSight, paintKeyboard, paintWindow } from './panel-painter.ts';

/** Texels for each of a panel's pixels. */
const SCALES = { least: 1 / 8, most: 8 };
const MOST_TEXELS = 4e6;

/** A canvas on the GPU, with the plain back of it. */
class Sheet {
  readonly front: Quad;
  readonly back: Quad;
  #version = -1;

  constructor({ geometry, sheet }: PanelMaterials) {
    [this.front, this.back] = [new Quad(geometry, sheet), new Quad(geometry, sheet)];
  }

  /** Paints only if its version or its size has changed. */
  paint(
    size: Rect,
    scale: number,
    version: number,
    { features }: DrawerTools,
    paint: (canvas: OffscreenCanvas) => void,
  ): void {
    const { front } = this;
    const most = Math.min(
      Math.sqrt(MOST_TEXELS / (size.width * size.height)),
      features.textureSize / Math.max(size.width, size.height),
    );
    const [width, height] = [size.width, size.height].map((side) =>
      Math.max(Math.floor(side * Math.min(scale, most)), 1),
    );
    const canvas = front.image?.image as OffscreenCanvas | undefined;
    if (!front.image || canvas?.width !== width || canvas.height !== height) {
      this.release();
      front.image = Object.assign(new Texture(new OffscreenCanvas(width, height)), {
        flipY: false,
        colorSpace: SRGBColorSpace,
        minFilter: LinearMipmapLinearFilter,
      });
    } else if (version === this.#version) return;
    this.#version = version;
    paint(front.image.image as OffscreenCanvas);
    front.image.needsUpdate = true;
  }

  release(): void {
    this.front.image?.dispose();
    this.front.image = null;
  }
}

/** All that draws one surface, while it is in some view. */
export class Sheets {
  /** The count of the last frame that had it. */
  seen = -1;
  readonly #surface: Surface;
  readonly #tools: DrawerTools;
  readonly #materials: PanelMaterials;
  readonly #window: Sheet;
  readonly #keyboard: Sheet;
  readonly #pictures: Quad[] = [];
  #fronts: Quad[] = [];
  #backs: Quad[] = [];
  #scale = 0;
  /** The most pixels of any view of this frame for each of its own. */
  #needed = 0;

  constructor(surface: Surface, tools: DrawerTools, materials: PanelMaterials) {
    this.#surface = surface;
    this.#tools = tools;
    this.#materials = materials;
    [this.#window, this.#keyboard] = [new Sheet(materials), new Sheet(materials)];
  }

  get #windowRect(): Rect {
    const { width, height } = this.#surface.face.layout;
    return { x: 0, y: 0, width, height };
  }

  /** Once in each frame that has it. */
  place(origin: Vec3): void {
    const { face, toWorld } = this.#surface;
    const toOrigin = new Matrix4().makeTranslation(-origin[0], -origin[1], -origin[2]).multiply(toWorld);
    const put = (quad: Quad, { x, y, width, height }: Rect): Quad => {
      quad.matrixWorld.makeScale(width, height, 1).setPosition(x, y, 0).premultiply(toOrigin);
      quad.numbers.set(width, height, 0, 0);
      return quad;
    };
    const { keyboard } = face;
    const sheets: [Sheet, Rect][] = [[this.#window, this.#windowRect]];
    if (keyboard) sheets.push([this.#keyboard, keyboard]);
    this.#fronts = [...this.#placePictures(put), ...sheets.map(([{ front }, rect]) => put(front, rect))];
    this.#backs = sheets.map(([{ back }, rect]) => put(back, rect));
    this.#needed = 0;
  }

  #placePictures(put: (quad: Quad, rect: Rect) => Quad): Quad[] {
    const { face } = this.#surface;
    const { body, height: bottom } = face.layout;
    const quads: Quad[] = [];
    for (const node of nodesInSight(face)) {
      const box = face.boxOf(node);
      if (box?.widget.kind !== 'image') continue;
      const { texture } = box.widget.values;
      const image = texture && this.#tools.image(texture);
      const hole = { ...box, x: Math.min(face.mirrored(box.x), face.mirrored(box.x + box.width)) };
      // From afar the hole's edge is blurred, so the picture reaches under it.
      const wider = inset(hole, -SIZES.gap / 2);
      const y = Math.max(wider.y, body.y);
      const rect = { ...wider, y, height: Math.min(wider.y + wider.height, bottom) - y };
      this.#pictures[quads.length] ??= new Quad(this.#materials.geometry, this.#materials.picture);
      const quad = put(this.#pictures[quads.length], rect);
      const size = (image?.image ?? hole) as Rect;
      const fit = Math.min(hole.width / size.width, hole.height / size.height);
      const [width, height] = [size.width * fit, size.height * fit];
      const [left, top] = [hole.x + (hole.width - width) / 2, hole.y + (hole.height - height) / 2];
      quad.numbers.set(rect.width / width, rect.height / height, (rect.x - left) / width, (rect.y - top) / height);
      quad.image = image;
      quads.push(quad);
    }
    return quads;
  }

  /** In the order to draw them. `density` is a view's pixels for each of its own. */
  seenFrom(front: boolean, density: number): readonly Quad[] {
    if (front) this.#needed = Math.max(this.#needed, density);
    return front ? this.#fronts : this.#backs;
  }

  /** Once all views have had their say. */
  paint(): void {
    const [{ face }, needed] = [this.#surface, this.#needed];
    if (needed === 0) return;
    const enough = Math.min(Math.max(2 ** Math.ceil(Math.log2(needed * 1.25)), SCALES.least), SCALES.most);
    // It shrinks late, so that a swaying head does not have it painted at each frame.
    if (enough > this.#scale || enough < this.#scale / 2) this.#scale = enough;
    const { keyboard, versions } = face;
    this.#window.paint(this.#windowRect, this.#scale, versions.window, this.#tools, (canvas) =>
      paintWindow(canvas, face),
    );
    if (!keyboard) this.#keyboard.release();
    else
      this.#keyboard.paint(keyboard, this.#scale, versions.keyboard, this.#tools, (canvas) =>
        paintKeyboard(canvas, face),
      );
  }

  dispose(): void {
    for (const sheet of [this.#window, this.#keyboard]) sheet.release();
    for (const quad of [this.#window, this.#keyboard]
      .flatMap(({ front, back }) => [front, back])
      .concat(this.#pictures))
      quad.dispose();
  }
}
