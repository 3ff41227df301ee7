/**
 * Shows a passing message.
 * @type {(state: State, text: string) => State}
 */
export const say = (state, text) => ({ ...state, toast: { text } });
