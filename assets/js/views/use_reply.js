// What a dialog asks the server for, anew after each action.

import { causeOf, get } from "../effects/requests.js";
import { useEffect, usePage, useState } from "./react.js";

/**
 * Returns the last reply, why there is no newer one, and a way to ask again.
 * @type {(path: string, parameters?: Record<string, string>) =>
 *   [reply: any, failure: string, reload: () => void]}
 */
export function useReply(path, parameters = {}) {
  const { state } = usePage();
  const [[reply, failure], setLoaded] = useState([null, ""]);
  const [round, setRound] = useState(0);
  const key = JSON.stringify([parameters, state.labels?.revision, state.acknowledged, round]);
  useEffect(() => {
    let isWanted = true;
    get(state, path, parameters).then(
      (found) => isWanted && setLoaded([found, ""]),
      (error) => isWanted && setLoaded([reply, causeOf(error)]),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return [reply, failure ?? "", () => setRound((last) => last + 1)];
}
