import {
  Fn,
  float,
  If,
  instanceIndex,
  int,
  Loop,
  mix,
  positionGeometry,
  sRGBTransferEOTF,
  texture,
  uniform,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  CustomBlending,
  DoubleSide,
  Matrix4,
  type Node,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
} from 'three/webgpu';
import type { DrawerTable, DrawerTools } from '../../render/drawers/drawer.ts';
import { ATLAS_WIDTH, type Atlas } from './atlas.ts';
import { FIELD_RANGE } from './distance-field.ts';
import { APRON, Kind } from './tiles.ts';

/** A quad's texels: the box that is drawn; the box of its tile; its place in the atlas or its radius, texels to the em, ink and kind. */
export const QUAD_TEXELS = 3;
/** An ink's texels: the origin, one em across and one em down, in view space; colour and opacity. */
export const INK_TEXELS = 4;

/** The most taps along one side of a pixel, and the texels between them that leave nothing out. */
const [MAX_TAPS, TAP_SPACING] = [16, 1.25];
/** Light is blended linearly, which fattens light letters and thins dark ones. This power of coverage takes most of that back. */
const WEIGHT_POWER = 1.5;

export interface TextSources {
  quads: DrawerTable;
  inks: DrawerTable;
  plain: Atlas;
  colored: Atlas;
  project: DrawerTools['project'];
  seen: DrawerTools['seen'];
}

type Vec2Node = Node<'vec2'>;
type FloatNode = Node<'float'>;

/** Draws the quads from an object's `userData.first` on. */
export function textMaterial(sources: TextSources, depthTest: boolean): NodeMaterial {
  const { quads, inks, plain, colored, project, seen } = sources;
  const first = uniform(0, 'int').onObjectUpdate(({ object }) => object?.userData.first);
  const address = int(instanceIndex).add(first).mul(QUAD_TEXELS);
  const [drawn, box, facts] = [0, 1, 2].map((texel) => quads.read(address.add(texel)));
  const [origin, across, down, ink] = [0, 1, 2, 3].map((texel) => inks.read(int(facts.z).add(texel)));
  // Not `mix`, whose rounding would part the edges that neighbouring tiles share.
  const corner = drawn.xy.mul(positionGeometry.xy.oneMinus()).add(drawn.zw.mul(positionGeometry.xy));
  const flat = (node: Node<'vec4'>): Node<'vec4'> => varying(node).setInterpolation('flat', 'either') as Node<'vec4'>;
  const at = varying(corner.sub(box.xy).mul(facts.y)) as Vec2Node;
  const [tile, color] = [flat(vec4(box.zw.sub(box.xy).mul(facts.y), facts.x, facts.w)), flat(ink)];
  const inView = vec4(origin.xyz.add(across.xyz.mul(corner.x)).add(down.xyz.mul(corner.y)), 1);
  const pose = uniform(new Matrix4()).onRenderUpdate(({ camera }) => camera?.matrixWorld);
  const position = varying(pose.mul(inView).xyz) as Node<'vec3'>;

  const fragmentNode = Fn(() => {
    const [size, kind] = [tile.xy.toVar(), tile.w.toVar()];
    const pixel = { at: at.toVar(), dx: at.dFdx().toVar(), dy: at.dFdy().toVar() };
    const place = vec2(tile.z.mod(ATLAS_WIDTH), tile.z.div(ATLAS_WIDTH).floor()).add(APRON).toVar();
    const [rgb, coverage] = [color.rgb.toVar(), float(1).toVar()];
    const reader = (atlas: Atlas) => (point: Vec2Node) => {
      const within = point.clamp(vec2(0.5 - APRON), size.add(APRON - 0.5));
      return texture(atlas.texture, within.add(place).mul(atlas.texel)).level(float(0));
    };
    If(kind.equal(Kind.Box), () => {
      coverage.assign(roundedBox(pixel, size, tile.z));
    })
      .ElseIf(kind.equal(Kind.Color), () => {
        const mean = overPixel(pixel, reader(colored));
        rgb.assign(sRGBTransferEOTF(mean.rgb.div(mean.a.max(1e-4))) as Node<'vec3'>);
        coverage.assign(mean.a);
      })
      .ElseIf(kind.greaterThan(Kind.Solid), () => {
        // Magnified coverage, which stands in while a finer tile is painted, is sharpened as a field of one texel.
        const widest = pixel.dx.length().max(pixel.dy.length()).toVar();
        const mean = overPixel(pixel, (point, spacing) => {
          const gain = kind.equal(Kind.Field).select(float(FIELD_RANGE).div(spacing), widest.reciprocal()).max(1);
          return vec4(reader(plain)(point).r.sub(0.5).mul(gain).add(0.5).saturate());
        }).x.saturate();
        const lightness = rgb
          .dot(vec3(0.2126, 0.7152, 0.0722))
          .saturate()
          .sqrt();
        coverage.assign(mix(mean.oneMinus().pow(WEIGHT_POWER).oneMinus(), mean.pow(WEIGHT_POWER), lightness));
      });
    const shown = depthTest ? seen(rgb, position) : rgb;
    // Fog is tone-mapped and text is not, so its last trace has to be faded out.
    if (shown !== rgb)
      coverage.mulAssign(
        seen(vec3(1), position)
          .sub(seen(vec3(0), position))
          .g.smoothstep(0, 0.1),
      );
    // The target's alpha is the share of a pixel that skips tone mapping.
    return vec4(shown, 1).mul(coverage.mul(color.a));
  })();

  return Object.assign(new NodeMaterial(), {
    vertexNode: project(inView),
    fragmentNode,
    side: DoubleSide,
    forceSinglePass: true,
    transparent: true,
    fog: false,
    depthTest,
    depthWrite: false,
    blending: CustomBlending,
    blendSrc: OneFactor,
    blendDst: OneMinusSrcAlphaFactor,
  });
}

/** A pixel's middle and sides, in texels. */
interface Footprint {
  at: Vec2Node;
  dx: Vec2Node;
  dy: Vec2Node;
}

/** The mean of a grid of taps over the whole pixel, however long and thin that is in the texture. */
function overPixel(
  { at, dx, dy }: Footprint,
  tap: (point: Vec2Node, spacing: FloatNode) => Node<'vec4'>,
): Node<'vec4'> {
  const sides = vec2(dx.length(), dy.length()).max(1e-6).toVar();
  const closest = sides.x.min(sides.y).min(1).mul(TAP_SPACING).max(sides.x.mul(sides.y).sqrt().div(6));
  const counts = sides.div(closest).ceil().clamp(1, MAX_TAPS).toVar();
  const spacing = sides.x.div(counts.x).max(sides.y.div(counts.y)).toVar();
  const [total, sum] = [counts.x.mul(counts.y).toVar(), vec4(0).toVar()];
  Loop(int(total), ({ i }) => {
    const row = float(i).add(0.5).div(counts.x).floor();
    const share = vec2(float(i).sub(row.mul(counts.x)), row)
      .add(0.5)
      .div(counts)
      .sub(0.5);
    sum.addAssign(tap(at.add(dx.mul(share.x)).add(dy.mul(share.y)), spacing));
  });
  return sum.div(total).toVar();
}

/** The share of a pixel that a box from the origin to `size` covers, even if it is thinner than the pixel. */
function roundedBox({ at, dx, dy }: Footprint, size: Vec2Node, radius: FloatNode): FloatNode {
  const span = dx.mul(dx).add(dy.mul(dy)).sqrt().max(1e-9);
  const shares = at
    .add(span.mul(0.5))
    .min(size)
    .sub(at.sub(span.mul(0.5)).max(0))
    .div(span)
    .saturate();
  const past = at.sub(size.mul(0.5)).abs().sub(size.mul(0.5)).add(radius).max(1e-9);
  const rounded = radius.sub(past.length()).div(past.normalize().mul(span).length()).add(0.5).saturate();
  return shares.x.mul(shares.y).min(past.x.min(past.y).greaterThan(1e-8).and(radius.greaterThan(0)).select(rounded, 1));
}
