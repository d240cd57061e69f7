import { isAuthored } from '../../../edit/nodes.ts';
import { Lod, ModelInstance, type Node, PrefabInstance } from '../../../index.ts';

/** From the outermost thing that a mesh is part of, down to the mesh. Levels that hold just one thing are left out. */
function chainTo(mesh: Node): Node[] {
  const chain: Node[] = [];
  for (let node: Node | null = mesh; node; node = node.parent) {
    if (node.has(Lod)) chain.length = 0;
    chain.unshift(node);
  }
  // An opened world or folder is no thing, but where things are.
  const isFolder = (node: Node, next: Node): boolean =>
    !node.has(ModelInstance) && next.id.startsWith(`${node.id}/`) && next.has(ModelInstance);
  const isPlace = (node: Node, next?: Node): boolean =>
    !!next && ((!node.parent && node.has(PrefabInstance)) || isFolder(node, next));
  const things = chain.slice(chain.findIndex((node, at) => !isPlace(node, chain[at + 1])));
  return things.filter(
    (_, at) => at === 0 || at === things.length - 1 || things[at - 1].children.filter(isAuthored).length > 1,
  );
}

/** What a click on a mesh selects: the whole thing first, and with each further click a smaller part of it. */
export function chosenBy(mesh: Node, selection: readonly Node[]): Node {
  const chain = chainTo(mesh);
  const last = selection.at(-1);
  const at = chain.indexOf(last as Node);
  if (at >= 0) return chain[(at + 1) % chain.length];
  return chain.findLast((node) => last?.parent && node.parent === last.parent) ?? chain[0];
}
