export const TREE_CSS = `
.tree { display: flex; flex-direction: column; min-width: 0; min-height: 0; }
.tree > .find { display: flex; gap: 4px; padding: 6px; }
.tree > .count { padding: 0 12px 4px; color: var(--quiet); font-size: 12px; }
.tree [role="tree"] { flex: 1; min-height: 0; overflow: hidden auto; outline: none; user-select: none; overflow-anchor: none; }
.tree .window { position: sticky; top: 0; height: 0; margin: 0 4px; }
.tree [role="treeitem"] { display: flex; align-items: center; height: var(--control); border-radius: var(--radius); cursor: default; }
.tree [role="treeitem"] > span { display: flex; flex: none; align-items: center; justify-content: center; height: 100%; }
.tree [role="treeitem"] > .name { display: block; flex: 1 1 auto; height: auto; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tree [role="treeitem"] > small { flex: 0 3 auto; overflow: hidden; max-width: 40%; padding-left: 6px; color: var(--quiet); font-size: 11px; text-overflow: ellipsis; white-space: nowrap; }
.tree svg { width: 16px; height: 16px; }
.tree .twisty { width: calc(var(--control) * 0.72); color: var(--quiet); visibility: hidden; }
.tree .twisty svg { width: 13px; }
.tree [aria-expanded] > .twisty { visibility: visible; }
.tree [aria-expanded="true"] > .twisty { rotate: 90deg; }
.tree .kind { width: calc(var(--control) * 0.8); padding-right: 4px; color: var(--quiet); touch-action: none; }
.tree .eye { width: var(--control); color: var(--quiet); cursor: pointer; }
.tree .dim > .name { color: var(--quiet); }
.tree [role="treeitem"][aria-selected="true"] { background: var(--chosen); }
.tree [aria-selected="true"] > .kind { color: var(--accent); }
.tree [role="tree"]:focus-visible .active { outline: 2px solid var(--accent); outline-offset: -2px; }
.tree [data-drop="into"] { box-shadow: inset 0 0 0 2px var(--accent); }
.tree [role="treeitem"][data-drop="before"] { border-radius: 0; box-shadow: inset 0 2px var(--accent); }
.tree [role="treeitem"][data-drop="after"] { border-radius: 0; box-shadow: inset 0 -2px var(--accent); }
.tree > .rename { position: fixed; }
@media (hover: hover) {
  .tree [role="treeitem"]:hover:not([aria-selected="true"]) { background: var(--hover); }
  .tree [role="treeitem"]:not(:hover, .off) > .eye { visibility: hidden; }
}
`;
