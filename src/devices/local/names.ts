/** The `device` of their reports. Their drivers feed the action map, under names for each control. */
export const [SPACEMOUSE, JOYSTICK, XR_HAND] = ['spacemouse', 'joystick', 'xrHand'];

/** Between the reports of a frame and the reading of its actions. */
export const BEFORE_ACTIONS = -1.5e9;
