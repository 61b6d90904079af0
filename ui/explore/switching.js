// The browser's half of switching.py. It reads the controls by their accessible state, and never changes them.
const CONTROLS = {
  epsilon: () => document.querySelector(".st-key-choice_epsilon input")?.getAttribute("aria-valuetext"),
  pif: () => document.querySelector(".st-key-choice_pif input")?.getAttribute("aria-valuetext"),
  // An open list holds what is being typed, which is no choice yet.
  person: () => document.querySelector("[class*=st-key-choice_person] input[aria-expanded=false]")?.value,
};
const REPORT_AFTER_MS = 1000;
const states = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  const state = states.get(parentElement) ?? { drawn: null, seen: new Set(), empty: [] };
  states.set(parentElement, state);
  const shown = data.rows.shown[""];
  const result = document.querySelector(".st-key-explore_result");
  result.dataset.stops = Object.keys(data.rows.epsilon ?? {}).length;

  function draw(pack, value, addresses) {
    const rows = (address) => records(data[`${pack}/${address}`].slice(...data.rows[pack][value][address]));
    const detail = Object.fromEntries(addresses.map((address) => [address, rows(address)]));
    dispatchEvent(new CustomEvent("sceneswitch", { detail }));
  }

  function follow() {
    const moved = Object.entries(CONTROLS)
      .map(([control, read]) => ({ control, value: read() }))
      .filter(({ control, value }) => value && data.values[control] && value !== data.values[control]);
    result.toggleAttribute("data-ahead", moved.length > 0);
    const { control, value } = moved.length === 1 ? moved[0] : {};
    const scenes = data.rows[control] ?? {};
    const known = Object.hasOwn(scenes, value);
    if (state.drawn && (!known || state.drawn.control !== control)) putBack();
    if (!known || state.drawn?.value === value) return;
    const before = scenes[state.drawn?.value ?? data.values[control]] ?? {};
    draw(control, value, Object.keys(scenes[value]).filter((at) => `${scenes[value][at]}` !== `${before[at]}`));
    state.drawn = { control, value, pack: data.packs[control] };
    if (control === "epsilon") state.seen.add(data.trials[value]);
  }

  // Streamlit replaces only the tables that differ from its own last ones, so it would not undo a switch.
  function putBack(addresses = Object.keys(shown)) {
    draw("shown", "", addresses);
    state.drawn = null;
  }

  function report() {
    state.seen.delete(data.trials[data.values.epsilon]); // the page has recorded that one
    if (state.seen.size) setTriggerValue("seen", [...state.seen]);
    state.seen.clear();
  }

  if (state.drawn) {
    // Where the page has caught up, all is right but the tables that were empty: Streamlit has added to those.
    const { control, value, pack } = state.drawn;
    const caughtUp = data.values[control] === value && data.packs[control] === pack;
    putBack(caughtUp ? state.empty.filter((address) => address in shown) : undefined);
  }
  state.empty = Object.keys(shown).filter((address) => shown[address][1] === 0);
  state.stop?.();
  const watcher = new MutationObserver(follow);
  watcher.observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext", "aria-expanded", "value"] });
  const timer = setInterval(() => state.drawn || report(), REPORT_AFTER_MS);
  state.stop = () => (watcher.disconnect(), clearInterval(timer), result.removeAttribute("data-ahead"));
  follow();
  return state.stop;
}

function records(table) {
  const columns = table.schema.fields.map(({ name }) => [name, [...table.getChild(name)]]);
  return Array.from({ length: table.numRows }, (_, row) => {
    const record = {};
    for (const [name, values] of columns) record[name] = values[row];
    return record;
  });
}
