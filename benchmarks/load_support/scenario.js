// scenario.yml does the same in Paceline.
import http from "k6/http";
import { check } from "k6";

export const options = { noCookiesReset: true, thresholds: { checks: ["rate==1"] } };

const [header, ...accounts] = open("../../examples/forum/accounts.csv").trim().split(/\r?\n/).map((line) => line.split(","));

function submit(page, id, fields) {
  if (__ENV.FORMS === "html") return page.submitForm({ formSelector: `#${id}`, fields });

  const form = page.body.slice(page.body.indexOf(` id="${id}"`));
  const [, action, token] = form.match(/action="([^"]*)"[^]*?name="authenticity_token" value="([^"]*)"/);
  return http.post(__ENV.URL + action, Object.assign({ authenticity_token: token }, fields));
}

export default function () {
  if (__ITER === 0) {
    const account = accounts[__VU % accounts.length];
    const fields = { login: account[header.indexOf("login")], password: account[header.indexOf("password")] };
    check(submit(http.get(`${__ENV.URL}/session/new`), "sign-in", fields), { "signed in": (page) => page.body.includes("Sign out") });
  }
  const page = http.get(http.url`${__ENV.URL}/topics/${1 + Math.floor(Math.random() * 300)}`);
  check(submit(page, "post-form", { "post[body]": "A reply of a few plain words" }), { posted: (answer) => answer.status === 200 });
}

export function handleSummary(summary) {
  return { stdout: `${summary.metrics.http_reqs.values.count} requests\n` };
}
