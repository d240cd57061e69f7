import { Color, Quaternion, Scene, Vector3 } from 'three/webgpu';
import type { Vec2 } from '../../core/math.ts';
import type { Device } from '../../render/gpu/device.ts';
import { ViewCamera } from '../../render/gpu/view-camera.ts';
import type { OutputFrame, OutputNeeds, Presenter, Shot } from '../../render/output.ts';
import type { Picture, ToneMapping } from '../../render/passes/picture.ts';
import type { Frustum, Head, View } from '../../scene/view.ts';
import { FACES, isCurved, pixelsPerRadian } from '../curved.ts';
import type { DisplayLayout, Screen } from '../layout/types.ts';
import { panesOf, rowScale } from '../panes.ts';
import type { Showing, Shown } from '../showing.ts';
import type { Vantage } from '../vantage.ts';
import { eyeAt, headOf, type Sightline, screensBehind, sightlineOf, viewFrom } from '../views.ts';
import { panesInRoom, placeInRow } from './placing.ts';
import { Projector } from './projector.ts';
import { type Source, toPicture } from './source.ts';

/** Filtering at the edge of a cube's face reads this many pixels past it. */
const FACE_MARGIN = 1;
/** The middle of a dome or a panorama holds the head-up display. */
const CURVED_HUD: Frustum = { left: -0.75, right: 0.75, bottom: -0.45, top: 0.45 };

/** What all the shots of one frame share. */
interface Shooting {
  readonly layout: DisplayLayout;
  readonly vantage: Vantage;
  readonly head: Head;
  readonly resolution: number;
  readonly margin: number;
}

/** Draws some windows of a layout on the canvas. */
export class Walls implements Presenter {
  readonly #device: Device;
  readonly #showing: Showing;
  readonly #warn: (code: string, message: string) => void;
  readonly #scene = Object.assign(new Scene(), { matrixWorldAutoUpdate: false });
  readonly #camera: ViewCamera;
  #projectors: Projector[] = [];
  #arranged: { shown: Shown; size: Vec2 } | null = null;
  #lastFrame = '';

  constructor(device: Device, showing: Showing, warn: (code: string, message: string) => void) {
    this.#device = device;
    this.#showing = showing;
    this.#warn = warn;
    this.#camera = new ViewCamera(device.renderer);
  }

  plan({ canvas, resolution, effects }: OutputNeeds): OutputFrame {
    const { present: vantage, testPattern } = this.#showing;
    const shown = this.#showing.shown as Shown;
    const { layout, windows } = shown;
    const size: Vec2 = [canvas.width, canvas.height];
    this.#arrange(shown, size);
    const key = JSON.stringify([
      vantage && { ...vantage, sector: vantage.sector?.id },
      testPattern,
      resolution,
      effects,
    ]);
    const changed = key !== this.#lastFrame;
    this.#lastFrame = key;
    const scale = shown.arrange === 'room' ? this.#projectors[0].size[1] / windows[0].size[1] : rowScale(windows, size);
    const alone = windows.length === 1 && shown.arrange === 'row';
    const density = (alone ? canvas.density : scale) * resolution;
    const hasControl = windows.some(({ name }) => name === layout.control);
    for (const { sources } of this.#projectors) for (const source of sources) source.parts = [];
    if (!vantage || testPattern) return { shots: [], elsewhere: [], density, windows: false, changed };

    for (const { name } of screensBehind(layout, vantage.head.position))
      this.#warn('head-behind-wall', `the head is behind the wall "${name}", whose picture is wrong meanwhile`);
    // Machines have to agree, whatever sizes their windows really have.
    const head = headOf(layout, vantage, (alone && layout.windows.length > 1 ? 1 : scale) * resolution);
    const margin = effects ? Math.ceil(layout.margin * (alone ? 1 : scale) * resolution) : 0;
    const shooting = { layout, vantage, head, resolution, margin };
    const shots: Shot[] = [];
    for (const projector of this.#projectors)
      for (const source of projector.sources) this.#shoot(shooting, projector, source, shots);
    const others = layout.windows.flatMap(({ screens }) => screens);
    const elsewhere = layout.windows.length > 1 ? others.flatMap((screen) => wholeViews(shooting, screen)) : [];
    return { shots, elsewhere, density, windows: hasControl, changed };
  }

  #arrange(shown: Shown, size: Vec2): void {
    const before = this.#arranged;
    if (before?.shown === shown && before.size.every((side, axis) => side === size[axis])) return;
    this.#arranged = { shown, size };
    const { layout, windows, arrange } = shown;
    const placed =
      arrange === 'room'
        ? panesInRoom(layout, windows, size)
        : panesOf(windows, size).map((pane) => placeInRow(pane, size));
    const spare = this.#projectors;
    this.#projectors = placed.map((placing) => {
      const index = spare.findIndex((projector) => projector.suits(placing));
      return index < 0 ? new Projector(placing) : spare.splice(index, 1)[0].place(placing);
    });
    for (const projector of spare) projector.dispose();
    this.#scene.children = this.#projectors.map(({ mesh }) => mesh);
    this.#lastFrame = '';
  }

  /** Adds the shots that one eye of one pane is made of. */
  #shoot(shooting: Shooting, { pane, size }: Projector, source: Source, shots: Shot[]): void {
    const { layout, vantage, head, resolution } = shooting;
    const { screen, window, box } = pane;
    const { projection } = screen;
    const eye = eyeAt(layout, screen, vantage.head, source.eye);
    const holdsHud = window.name === layout.control && screen === window.screens[0];
    const add = (
      line: Sightline,
      pixels: Vec2,
      margin: number,
      face: number,
      hud: Frustum | null | undefined,
    ): void => {
      const most = this.#device.maxTextureSize - 2 * margin;
      const [width, height] = pixels.map((side) => Math.min(Math.max(Math.round(side * resolution), 1), most));
      const wider = widened(line, margin / width, margin / height);
      source.parts.push({ face, shot: shots.length, toPicture: toPicture(line, wider, isCurved(projection)) });
      const view = { ...viewFrom(wider, vantage, box, head), shown: sidesOf(line), hud };
      shots.push({ view, size: [width + 2 * margin, height + 2 * margin] });
    };
    if (!isCurved(projection)) {
      add(sightlineOf(projection, eye), size, shooting.margin, 0, holdsHud ? undefined : null);
      return;
    }
    const fineness = pixelsPerRadian(projection, size);
    for (const { index, ...sides } of source.facesFrom(projection, eye)) {
      const rotation = new Quaternion(...projection.rotation).multiply(FACES[index]);
      const pixels = [(sides.right - sides.left) * fineness, (sides.top - sides.bottom) * fineness] as const;
      const hud = holdsHud && index === 0 ? CURVED_HUD : null;
      add({ ...sides, eye, rotation }, pixels, shooting.margin + FACE_MARGIN, index, hud);
    }
  }

  present(pictures: readonly Picture[], toneMapping: ToneMapping): void {
    const { renderer } = this.#device;
    const [width, height] = this.#arranged?.size ?? [1, 1];
    for (const projector of this.#projectors) projector.load(pictures, toneMapping, this.#showing.testPattern);
    renderer.setRenderTarget(null);
    renderer.setViewport(0, 0, width, height);
    renderer.setClearColor(this.#arranged?.shown.arrange === 'room' ? DESK : BLACK, 1);
    renderer.autoClear = true;
    renderer.render(this.#scene, this.#camera);
  }

  dispose(): void {
    for (const projector of this.#projectors) projector.dispose();
  }
}

const [BLACK, DESK] = [new Color(0, 0, 0), new Color(0.09, 0.1, 0.115)];

function sidesOf({ left, right, bottom, top }: Frustum): Frustum {
  return { left, right, bottom, top };
}

/** By those shares of its width and height, on each side. */
function widened(line: Sightline, across: number, up: number): Sightline {
  const { left, right, bottom, top } = line;
  const [x, y] = [(right - left) * across, (top - bottom) * up];
  return { ...line, left: left - x, right: right + x, bottom: bottom - y, top: top + y };
}

/** All that a screen may show, to either eye. */
function wholeViews({ layout, vantage, head }: Shooting, screen: Screen): View[] {
  const { projection } = screen;
  const eyes = (['left', 'right'] as const).map((eye) => eyeAt(layout, screen, vantage.head, eye));
  const centre = new Vector3(...vantage.head.position);
  const lines = isCurved(projection)
    ? FACES.map((rotation) => ({ left: -1, right: 1, bottom: -1, top: 1, eye: centre, rotation }))
    : eyes.map((eye) => sightlineOf(projection, eye));
  return lines.map((line) => viewFrom(line, vantage, [0, 0, 1, 1], head));
}
