// Octavius's workbench: `#/workbench/train/NETWORK`, or `inspect`, which may add `/GAME/UPLOAD`.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { send, state } from "../lib/server.js";
import { button, prose } from "../lib/ui.js";
import { unlessOnline } from "../study/common.js";
import { latest } from "./common.js";
import { inspectPanel } from "./inspect.js";
import { networkMenu, newNetwork } from "./networks.js";
import { trainPanel } from "./train.js";

const PANELS = { train: ["Train", trainPanel], inspect: ["Inspect", inspectPanel] };
const SHIPPED = "shipped";

export default function (root, context) {
  const [asked, named, ...args] = context.args;
  const shown = Object.hasOwn(PANELS, asked) ? asked : "train";
  const id = named || sessionStorage.network || SHIPPED;
  let found; // The lists, and this network.
  let current = false; // Those lists still hold.

  function open(network, panel = shown) {
    if (network) location.hash = `#/workbench/${panel}/${network}`;
  }

  const chooser = h("select", { "aria-label": "Network", onchange: () => open(chooser.value) });
  const make = async () => found && open(await newNetwork(found.lists, found.network), "train");
  const more = () => found && void networkMenu(found.network, open);
  const tab = ([name, [title]]) =>
    h("a", { href: `#/workbench/${name}/${id}`, "aria-current": name === shown && "page" }, title);
  const head = h(
    ".bench-head",
    h("h1", "Octavius's workbench"),
    h("nav.bench-tabs", { "aria-label": "Workbench" }, Object.entries(PANELS).map(tab)),
    chooser,
    button("New", make, { icon: "plus", "aria-label": "New network" }),
    button("More for this network", more, { icon: "more", iconOnly: true }),
  );
  const lacks = h("p.notice.warning", { hidden: true });
  const panel = PANELS[shown][1]({ ...context, args }, { id, make });

  const drawChooser = whenChanged((networks) => {
    const option = (one) => h("option", { value: one.id, selected: one.id === id }, one.name);
    fill(chooser, networks.map(option));
  });

  const load = latest(async () => {
    const kept = current && found?.lists;
    current = true;
    const lists = kept || (await send("workbench.list"));
    if (context.signal.aborted) return;
    if (!lists.networks.some((one) => one.id === id)) {
      location.replace(`#/workbench/${shown}/${SHIPPED}`);
      return;
    }
    sessionStorage.network = id;
    found = { lists, network: await send("workbench.network", { network: id }) };
    drawChooser(lists.networks);
    set(fill(lacks, prose(lists.lacks)), { hidden: !lists.lacks });
    if (!state.link.engineOff) panel.draw(found.lists, found.network);
  });

  const page = h(".page.stack.bench", head, lacks, panel.element);
  function loadAll() {
    current = false;
    load();
  }

  unlessOnline(root, context.watch, page, loadAll, ["roster", "workbench"]);
  context.watch("trained", () => found && !state.link.engineOff && load());
}
