import {
  attribute,
  bool,
  Fn,
  faceDirection,
  float,
  If,
  int,
  Loop,
  mix,
  positionLocal,
  positionViewDirection,
  renderGroup,
  uniform,
  varying,
  vec3,
  vec4,
} from 'three/tsl';
import { Matrix4, type Node, type NodeMaterial } from 'three/webgpu';
import { CUT_SLACK, MAX_CUTS } from '../../visibility/cuts.ts';
import type { VertexState } from '../extensions.ts';
import { Table } from '../gpu/table.ts';
import type { Part, PartTools, Shading } from '../parts/part.ts';
import { facingNormal } from '../shading/normals.ts';
import type { Surface } from '../shading/surface.ts';
import { Inside, insideModeOf } from './modes.ts';
import { outlineOffset } from './outline.ts';
import { lifted } from './projection.ts';

const CUT_TEXELS = 4;
const FIRST_SLOT = MAX_CUTS * CUT_TEXELS;
/** In pixels of depth: for each step of priority or of a cap's rank, and for lines. */
const [STEP_LIFT, LINE_LIFT] = [0.25, 2];
/** What X-ray leaves of a surface's opacity, head on and at its rim. */
const [XRAY_FACE, XRAY_RIM] = [0.08, 0.7];
const EDGE_SHADE = 0.05;
/** In pixels. */
const MOST_OVERHANG = 3;

/** Taken within the triangle, even for a pixel whose middle is outside it. */
const cutPoint = varying(vec3(0), 'vCutPoint').setInterpolation('perspective', 'centroid');

/** Cuts, X-ray and priority in a mesh's own shader, and the shaders of its caps, edges and outline. */
export class Markings implements Part {
  readonly name = 'inside';
  readonly #tools: PartTools;
  /** For each cut, three rows and its kind. Then for each slot its cuts, priority and outline width; and its outline's colour. */
  readonly #table = new Table<Float32Array>(new Float32Array(0));
  readonly #cutCount = uniform(0, 'int').setGroup(renderGroup);
  #version = 0;

  constructor(tools: PartTools) {
    this.#tools = tools;
  }

  update(): void {
    const { cuts } = this.#tools.slots;
    if (cuts.leftOut > 0) this.#tools.warn('too-many-cuts', `only the first ${MAX_CUTS} cuts are made`);
    if (cuts.version !== this.#version) this.#tools.redraw('shapes');
    this.#version = cuts.version;
  }

  modeOf(slot: number): number {
    const { slots } = this.#tools;
    const mode = insideModeOf(slots, slot);
    const { outline, outlineWidth, priority, edges } = slots.inherited[slot].marking;
    if (mode === 0 && !outline && !edges) return 0;
    const at = FIRST_SLOT + 2 * slot;
    this.#table.reserve(at + 2).set([slots.cutsOf(slot), priority, outlineWidth, 0, ...(outline ?? [])], at * 4);
    this.#table.mark(at, 2);
    return mode;
  }

  prepare(): void {
    const { slots, device } = this.#tools;
    this.#cutCount.value = slots.cuts.all.length;
    for (const [index, { inverse, isBox, invert }] of slots.cuts.all.entries()) {
      const rows = inverse.clone().multiply(new Matrix4().makeTranslation(...slots.origin));
      const texels = rows.transpose().elements;
      texels.splice(12, 2, Number(isBox), invert ? -1 : 1);
      this.#table.reserve(FIRST_SLOT).set(texels, index * CUT_TEXELS * 4);
      this.#table.mark(index * CUT_TEXELS, CUT_TEXELS);
    }
    this.#table.upload(device);
  }

  #read(slot: Node<'int'>, texel: number): Node<'vec4'> {
    return this.#table.read(slot.mul(2).add(FIRST_SLOT + texel));
  }

  vertex(vertex: VertexState, shading: Shading): void {
    if (shading.mode & Inside.Cut) cutPoint.assign(vertex.position);
    if (!(shading.mode & Inside.Outline)) return;
    const width = this.#read(shading.slot, 0).z;
    vertex.position = vertex.position.add(outlineOffset(this.#tools.data, shading, vertex.position, width));
  }

  surface({ state }: Surface, { mode, slot }: Shading): void {
    if (mode & Inside.Outline) state.color = this.#read(slot, 1).rgb;
    // Dark lines would be lost on a part that is hardly there.
    if (mode & Inside.Edges && !(mode & Inside.Xray)) state.color = state.color.mul(EDGE_SHADE);
  }

  mask({ mode, slot, purpose }: Shading): Node<'bool'> | null {
    if (!(mode & Inside.Cut)) return null;
    return Fn(() => {
      const [point, kept] = [vec4(cutPoint, 1).toVar(), bool(true).toVar()];
      // A pixel is kept or dropped whole. So fronts reach half a pixel farther, to meet all the samples that a cap leaves,
      // and backs as much less, to stay behind it.
      const overhang = purpose === 'color' && this.#tools.features.samples > 1 ? faceDirection.mul(0.5) : 0;
      const [dx, dy] = [positionLocal.dFdx().toVar(), positionLocal.dFdy().toVar()];
      // Where a face is seen edge on, a pixel spans any length of it.
      const most = dx.length().min(dy.length()).mul(MOST_OVERHANG).toVar();
      const mask = int(this.#read(slot, 0).x).toVar();
      Loop(this.#cutCount, ({ i }) => {
        If(mask.shiftRight(i).bitAnd(int(1)).equal(1), () => {
          const [x, y, z, kind] = [0, 1, 2, 3].map((texel) => this.#table.read(i.mul(CUT_TEXELS).add(texel)).toVar());
          const slackOf = ({ xyz }: Node<'vec4'>): Node<'float'> =>
            xyz
              .dot(dx)
              .abs()
              .add(xyz.dot(dy).abs())
              .min(most.mul(xyz.length()))
              .mul(overhang)
              .add(CUT_SLACK)
              .mul(kind.y);
          const [a, b, c] = [x, y, z].map((row) => row.dot(point).abs().sub(slackOf(row)));
          const beyond = mix(z.dot(point).sub(slackOf(z)), a.max(b).max(c).sub(0.5), kind.x);
          kept.assign(kept.and(beyond.mul(kind.y).lessThanEqual(0)));
        });
      });
      return kept;
    })();
  }

  material(material: NodeMaterial, _surface: Surface | null, { mode, slot, purpose, variant }: Shading): void {
    if (mode === 0 || purpose !== 'color') return;
    const isLine = mode & (Inside.Edges | Inside.Outline);
    if (mode & Inside.Xray && !isLine && variant.topology === 'triangles') {
      const rim = facingNormal(variant).dot(positionViewDirection).abs().oneMinus();
      const { rgb, a } = material.outputNode as Node<'vec4'>;
      material.outputNode = vec4(vec3(rgb), a.mul(mix(XRAY_FACE, XRAY_RIM, rim.mul(rim))));
    }
    if (!(isLine || mode & (Inside.Lifted | Inside.Cap)) || variant.topology === 'points') return;
    material.setupModelViewProjection = () => {
      const rank = mode & Inside.Cap ? attribute('uv1', 'vec2').x : float(0);
      const steps = this.#read(slot, 0).y.add(rank);
      return lifted(this.#tools.data, steps.mul(STEP_LIFT).add(isLine ? LINE_LIFT : 0));
    };
  }

  dispose(): void {
    this.#table.dispose();
  }
}
