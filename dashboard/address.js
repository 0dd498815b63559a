// Writes the page's address. Only another page adds to the history, so Back goes back in one press.
export default function ({ data }) {
  if (!history.addsPagesOnly) {
    const push = history.pushState.bind(history);
    history.pushState = (state, title, address) => {
      const isSamePage = new URL(address, location.href).pathname === location.pathname;
      isSamePage ? history.replaceState(state, title, address) : push(state, title, address);
    };
    history.addsPagesOnly = true;
  }
  history.replaceState(history.state, "", location.pathname + (data ? `?${data}` : ""));
}
