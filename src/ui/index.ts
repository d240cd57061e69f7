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
export { ui } from './plugin.ts';
