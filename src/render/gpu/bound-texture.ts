import { type Node, type NodeBuilder, type NodeFrame, NodeUpdateType, type Object3D, type Texture } from 'three/webgpu';
import { UprightTextureNode } from './table.ts';

type Binder = Object3D & { readonly textures: readonly { current: Texture | null }[] };

/** Reads whichever texture the draw binds, so that materials with different images share one shader. */
export class BoundTexture extends UprightTextureNode {
  /** One below 0 counts from the last. */
  binding = 0;
  blank: Texture | null = null;

  override setup(builder: NodeBuilder): Node | null | undefined {
    // A shader remembers the texture that it was built with, and would bring a released one back to the GPU.
    const { blank } = this.getBase() as BoundTexture;
    if (blank) this.value = blank;
    this.updateType = NodeUpdateType.OBJECT;
    return super.setup(builder);
  }

  override update({ object }: NodeFrame): undefined {
    const { binding, blank } = this.getBase() as BoundTexture;
    this.value = (object as Binder).textures.at(binding)?.current ?? (blank as Texture);
  }
}
