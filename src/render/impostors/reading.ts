import { float, positionLocal, vec3 } from 'three/tsl';
import { type Node, type NodeBuilder, type NodeFrame, NodeUpdateType, type Texture } from 'three/webgpu';
import { UprightTextureNode } from '../gpu/table.ts';
import { type CardCall, inRectangle, onCard, turn, views } from './card.ts';
import { type Layer, TILE_SIZE, TILES, uvInTarget } from './layout.ts';

/** Beyond this level of mipmap, a tile is too few texels to be told from its neighbours. */
const COARSEST_MIPMAP = 3;
/** Blending three views blurs already, so each is read sharper than a texture would be. */
const MIPMAP_BIAS = -0.75;

/** What an atlas shows at a pixel: the means over the part that is covered. */
export interface Seen {
  coverage: Node<'float'>;
  color: Node<'vec3'>;
  /** In the mesh's space. It is short where the normals disagree. */
  normal: Node<'vec3'>;
  /** Occlusion, roughness and metal. */
  finish: Node<'vec3'>;
  emission: Node<'vec3'>;
  /** In the world: the surface, and one radius of the mesh towards the eye. */
  point: Node<'vec3'>;
  radius: Node<'vec3'>;
}

/** Reads a layer of whichever atlas the draw binds. */
class LayerTexture extends UprightTextureNode {
  layer = 0;
  blank: Texture | null = null;

  override setup(builder: NodeBuilder): Node | null | undefined {
    // A shader remembers the texture that it was built with, and would bring a released one back to the GPU.
    this.value = (this.getBase() as LayerTexture).blank as Texture;
    this.updateType = NodeUpdateType.OBJECT;
    return super.setup(builder);
  }

  override update({ object }: NodeFrame): undefined {
    this.value = (object as CardCall).atlas.target.textures[(this.getBase() as LayerTexture).layer];
  }
}

/** `blanks` are a texture for each layer, to build the shader with. */
export function readAtlas(layers: readonly Layer[], blanks: readonly Texture[], webGl: boolean): Seen {
  const textures = layers.map((_, layer) => {
    const blank = blanks[layer];
    return Object.assign(new LayerTexture(blank), { layer, blank, mergeable: false });
  });
  const level = onCard.z.add(MIPMAP_BIAS).clamp(0, COARSEST_MIPMAP).toVar();
  const edge = level.ceil().exp2().div(TILE_SIZE).oneMinus().toVar();
  const places = views.map(({ line, tile }) => {
    const within = line.clamp(edge.negate(), edge).mul(0.5).add(0.5);
    return uvInTarget(tile.xy.add(within).div(TILES), webGl).toVar();
  });
  const read = (layer: Layer): Node<'vec4'> =>
    views
      .map(({ tile }, view) =>
        (textures[layers.indexOf(layer)].sample(places[view]).level(level) as Node<'vec4'>).mul(tile.z),
      )
      .reduce((sum, part) => sum.add(part))
      .toVar();
  const color = read('color');
  const mean = (sum: Node<'vec4'>): Node<'vec4'> => sum.div(color.a.max(1e-4)).toVar();
  const normal = mean(read('normal'));
  const radius = vec3(turn[0].w, turn[1].w, turn[2].w);
  const inBox = inRectangle.x.min(inRectangle.y).min(inRectangle.z.min(inRectangle.w)).greaterThan(0);
  return {
    coverage: onCard.x.abs().max(onCard.y.abs()).lessThan(1).and(inBox).select(color.a, float(0)),
    color: mean(color).rgb,
    normal: normal.xyz,
    finish: layers.includes('finish') ? mean(read('finish')).xyz : vec3(1),
    emission: layers.includes('emission') ? mean(read('emission')).rgb : vec3(1),
    radius,
    point: positionLocal.add(radius.mul(normal.w)).toVar(),
  };
}
