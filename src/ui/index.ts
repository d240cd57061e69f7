export { PanelBuilder, type PanelOptions, panel } from './panels/builder.ts';
export {
  Panel,
  PanelButton,
  PanelGroup,
  PanelImage,
  PanelInput,
  PanelList,
  PanelProgress,
  PanelSlider,
  PanelText,
  PanelToggle,
  PanelTree,
} from './panels/components.ts';
export { Panels } from './panels/service.ts';
export { ui } from './plugin.ts';
export { labelAt } from './text/board.ts';
export { HudText, Label, Text } from './text/components.ts';
export { pinElement } from './text/pin.ts';
