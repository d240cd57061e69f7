export type { Action, ActionOptions, SavedBindings } from './action-map.ts';
export type { Binding, FullBinding } from './bindings.ts';
export { controlLabel } from './controls.ts';
export type { Device, DeviceFeed, DeviceOptions, Rumble } from './devices.ts';
export { InputEvents } from './events.ts';
export type { ActionEvent } from './period.ts';
export { type InputOptions, input } from './plugin.ts';
export { Grabbable, Hand, Locomotion, Rig, Usable } from './rig/components.ts';
export { Input, type InputSource, InputSources, type OpenSource, type RebindOptions } from './service.ts';
