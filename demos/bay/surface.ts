// One material for all that is built, so that town, ships and mountains share one shader and a few draws.
// The alpha of a vertex colour holds the number of its pattern, and in the fraction how much it sways or glows.
import { definePlugin, type Material, material, texture } from 'cyclorama';
import { type Shader, Shaders } from 'cyclorama/render';
import { TSL } from 'cyclorama/three';
import { PATTERN_NAMES, PATTERNS, type PatternName, type Texel } from './patterns.ts';

const { attribute, cameraWorldMatrix, float, mix, normalViewGeometry, positionLocal, vec2, vec3, vec4 } = TSL;

const COLUMNS = 4;
/** In texels: a cell of the atlas, and the margin in which its pattern repeats, so that mipmaps keep to it. */
const [CELL, MARGIN] = [256, 16];
const [SIDE, REPEAT] = [COLUMNS * CELL, CELL - 2 * MARGIN];
/** The shade that is stored as white. */
const BRIGHTEST = 2.5;
/** In metres, how far the loosest vertex sways. */
const SWAY = 0.3;

export const codeOf = (pattern: PatternName, life: number): number =>
  (PATTERN_NAMES.indexOf(pattern) + 0.05 + 0.9 * life) / PATTERN_NAMES.length;

function decoded() {
  const code = attribute('color', 'vec4').w.mul(PATTERN_NAMES.length);
  return { index: code.floor(), life: code.fract().sub(0.05).div(0.9).saturate() };
}

const shader: Shader = {
  name: 'bay',
  animated: true,
  vertex(vertex) {
    const { index, life } = decoded();
    const phase = vertex.localPosition.dot(vec3(0.9, 0.35, 0.9)).sub(vertex.time.mul(2.6));
    const swing = vec3(phase.sin(), phase.mul(0.73).sin().mul(0.5), phase.mul(0.61).cos().mul(0.7));
    vertex.position = vertex.position.add(swing.mul(index.lessThan(2).select(life.mul(SWAY), float(0))));
  },
  surface(surface, { map }) {
    const { index, life } = decoded();
    const { uv } = surface;
    const read = (name: 'emissiveMap' | 'normalMap', cell: typeof index, at: typeof uv) => {
      const corner = vec2(cell.mod(COLUMNS), cell.div(COLUMNS).floor()).mul(CELL).add(MARGIN);
      const [across, down] = [at.dFdx(), at.dFdy()].map((step) =>
        step.mul(REPEAT / SIDE).div(
          step
            .length()
            .mul(REPEAT / MARGIN)
            .max(1),
        ),
      );
      return map(name, at.fract().mul(REPEAT).add(corner).div(SIDE), [across, down]).rgb;
    };
    const relief = read('normalMap', index, uv).toVar();
    const grime = read('emissiveMap', float(PATTERN_NAMES.indexOf('plaster')), uv.mul(vec2(0.19, 0.11))).mul(BRIGHTEST);
    const { y } = surface.patternPosition;
    const tidemark = y.add(grime.g).smoothstep(1.3, 1.9).oneMinus().mul(y.smoothstep(-1.2, -0.3));
    const own = read('emissiveMap', index, uv).mul(BRIGHTEST).mul(grime.mul(grime));
    surface.color = surface.color
      .mul(own)
      .mul(mix(vec3(1), vec3(0.36, 0.42, 0.3), tidemark))
      .min(0.9);
    surface.roughness = relief.z.mul(tidemark.mul(-0.4).add(1));
    const glows = index.greaterThan(1.5).and(index.lessThan(3.5));
    const glow = life.mul(life).mul(index.mul(2)).mul(relief.z.smoothstep(0.05, 0.5).oneMinus());
    surface.emissive = vec3(1, 0.42, 0.1).mul(glows.select(glow, float(0)));

    const normal = cameraWorldMatrix.mul(vec4(normalViewGeometry, 0)).xyz.normalize().toVar();
    const [first, second] = [positionLocal.dFdy().cross(normal), normal.cross(positionLocal.dFdx())];
    const [alongU, alongV] = (['x', 'y'] as const).map((axis) => {
      const way = first.mul(uv.dFdx()[axis]).add(second.mul(uv.dFdy()[axis]));
      return way.div(way.length().max(1e-20));
    });
    // A mirror turns the picture's handedness round.
    const slope = relief.xy.sub(0.5).mul(positionLocal.dFdx().dot(first).sign().mul(3));
    surface.normal = normal.sub(alongU.mul(slope.x)).sub(alongV.mul(slope.y));
  },
};

export const surfaces = definePlugin({ name: 'bay surfaces', setup: (context) => context.add(Shaders, shader) });

function paintAtlas(): [colors: Uint8ClampedArray, relief: Uint8ClampedArray] {
  const [colors, relief] = [0, 1].map(() => new Uint8ClampedArray(SIDE * SIDE * 4).fill(255));
  const encoded = Uint8ClampedArray.from({ length: 4096 }, (_, i) => 255 * (1.055 * (i / 4095) ** (1 / 2.4) - 0.055));
  const byteOf = (shade: number): number => encoded[Math.min(Math.max((shade * 4095) / BRIGHTEST, 0), 4095) | 0];
  const [shades, warmths, heights, roughs] = [0, 1, 2, 3].map(() => new Float32Array(REPEAT * REPEAT));
  const texel: Texel = { shade: 1, warmth: 0, height: 0, roughness: 0.9 };
  const wrapped = (x: number, y: number): number => ((y + REPEAT) % REPEAT) * REPEAT + ((x + REPEAT) % REPEAT);
  for (const [index, { size, paint }] of Object.values(PATTERNS).entries()) {
    Object.assign(texel, { shade: 1, warmth: 0, height: 0, roughness: 0.9 });
    for (let i = 0; i < shades.length; i++) {
      paint(texel, ((i % REPEAT) + 0.5) / REPEAT, (Math.floor(i / REPEAT) + 0.5) / REPEAT);
      shades[i] = texel.shade;
      warmths[i] = texel.warmth;
      heights[i] = texel.height;
      roughs[i] = texel.roughness;
    }
    const steepness = (255 * REPEAT) / (6 * size);
    for (let y = -MARGIN; y < REPEAT + MARGIN; y++) {
      let to = 4 * ((Math.floor(index / COLUMNS) * CELL + MARGIN + y) * SIDE + (index % COLUMNS) * CELL);
      for (let x = -MARGIN; x < REPEAT + MARGIN; x++, to += 4) {
        const from = wrapped(x, y);
        colors[to] = byteOf(shades[from] * (1 + warmths[from]));
        colors[to + 1] = byteOf(shades[from]);
        colors[to + 2] = byteOf(shades[from] * (1 - warmths[from]));
        relief[to] = 127.5 + steepness * (heights[wrapped(x + 1, y)] - heights[wrapped(x - 1, y)]);
        relief[to + 1] = 127.5 + steepness * (heights[wrapped(x, y + 1)] - heights[wrapped(x, y - 1)]);
        relief[to + 2] = 255 * roughs[from];
      }
    }
  }
  return [colors, relief];
}

let made: Material | undefined;

export function bayMaterial(): Material {
  if (made) return made;
  const [emissiveMap, normalMap] = paintAtlas().map((data) => texture({ pixels: { width: SIDE, height: SIDE, data } }));
  // As a `colorMap` the atlas would tint the surface before the shader had chosen a cell.
  made = material({ name: 'bay', shader: 'bay', shaderReach: 1.4 * SWAY, emissiveMap, normalMap });
  return made;
}
