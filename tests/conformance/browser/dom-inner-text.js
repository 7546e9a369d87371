// `innerText` is the text as it would be shown: white space collapses, blocks break lines, and hidden parts are left out.
const box = document.body.appendChild(document.createElement('div'));
for (const markup of [
  '  a \n b  <b> c </b> <i></i> d&nbsp; <!-- e -->',
  'a <br> b<br><br>',
  '<br>a<hr>b',
  '<div> a </div> <div><div>b</div></div> c <p>d</p><p></p><h1>e</h1>',
  '<ul>\n<li>a</li>\n<li>b <ol><li>c</ol></ul>',
  'a <b hidden>b</b> <style>c {}</style><template>d</template><noscript>e</noscript><dialog>f</dialog> g',
  'a<b style="display: none !important">b</b><b style="display: flex">c</b><div style="display: inline">d</div>e',
  'a<pre> b\n  <b>c </b></pre><span style="white-space: pre-line"> d  \n e</span>',
  '<table>\n<thead><tr><th> a </th> <th>b</th></tr></thead> <tr><td></td><td>c</td></tr><tr><td>d</table> e',
  'a <img> b <input value=c> <input type=hidden> <textarea>d</textarea> <button> e </button> <button>f</button>',
  'a<select><option>b<option>c</select>d',
  '<details><summary>a</summary>b</details><details open><summary>c</summary>d</details>',
  'a<svg><title>b</title><style>c {}</style></svg>d',
]) {
  box.innerHTML = markup;
  console.log(JSON.stringify(box.innerText));
}

box.innerHTML = '<pre><b> a  b </b></pre><p hidden><b> a  b </b></p><p><b> a  b </b></p>';
for (const bold of box.querySelectorAll('b')) console.log(JSON.stringify(bold.innerText));
box.innerText = 'a\nb';
console.log(JSON.stringify([box.innerText, box.cloneNode(true).innerText]));
