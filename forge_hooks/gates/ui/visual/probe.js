// Runs in the page. It measures and draws; what is a fault is decided in Python.
async () => {
  const MOST_TARGETS = 300;
  const MOST_HEIGHT = 16000;
  const TARGETS = `a[href], button, input:not([type=hidden]), select, textarea, summary,
    [role=button], [role=link], [role=checkbox], [role=tab], [tabindex]:not([tabindex^="-"])`;

  await document.fonts.ready;
  for (const animation of document.getAnimations()) {
    const ends = Number.isFinite(animation.effect.getComputedTiming().endTime);
    ends ? animation.finish() : animation.pause();
  }

  const roots = [document];
  const everything = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      everything.push(element);
      if (element.shadowRoot) roots.push(element.shadowRoot);
    }
  }

  const css = (element, pseudo) => getComputedStyle(element, pseudo);
  const parentOf = (e) => e.assignedSlot ?? e.parentElement ?? e.getRootNode().host;
  const lineage = (element) => (element ? [element, ...lineage(parentOf(element))] : []);
  const onPage = (r) => [r.left + scrollX, r.top + scrollY, r.right + scrollX, r.bottom + scrollY];
  const boxOf = (element) => onPage(element.getBoundingClientRect());
  const hasArea = ([left, top, right, bottom]) => right - left > 1 && bottom - top > 1;
  const overlap = (a, b) => a.map((side, i) => (i < 2 ? Math.max : Math.min)(side, b[i]));
  const isField = (e) => e.matches("textarea, input:is(:read-write, [readonly])");
  const isOff = (e) => e.closest(":disabled, [aria-disabled=true], [inert]") || e.control?.disabled;
  const isScreenReaderOnly = (e) =>
    css(e).clipPath === "inset(50%)" ||
    (css(e).overflow !== "visible" &&
      css(e).display !== "contents" &&
      !hasArea(boxOf(e)) &&
      !e.matches("html, body"));
  const shown = everything.filter(
    (e) =>
      e.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      boxOf(e)[2] > 0 &&
      boxOf(e)[3] > 0 &&
      !lineage(e).some(isScreenReaderOnly),
  );
  const targets = shown.filter((e) => e.matches(TARGETS) && !isOff(e)).slice(0, MOST_TARGETS);

  // A sheet made this way is not subject to the page's content security policy.
  const sheet = new CSSStyleSheet();
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  const restyle = (rules = "") =>
    sheet.replaceSync(`*, ::before, ::after, ::placeholder {
      transition: none !important; scroll-behavior: auto !important; ${rules} }`);

  function selectorOf(element) {
    if (element.id) return `#${CSS.escape(element.id)}`;
    const parent = element.parentElement;
    if (!parent || element === document.body) return element.localName;
    const twins = [...parent.children].filter((e) => e.localName === element.localName);
    const position = twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : "";
    return `${selectorOf(parent)} > ${element.localName}${position}`;
  }

  const describe = (element, more) => ({
    selector: selectorOf(element),
    tag: element.localName,
    text: (element.innerText ?? "").trim().replace(/\s+/g, " ").slice(0, 40),
    box: boxOf(element),
    ...more,
  });

  function linesOf(element) {
    const range = new Range();
    return [...element.childNodes]
      .filter((node) => node.nodeType === Node.TEXT_NODE && /[\p{L}\p{N}]/u.test(node.data))
      .flatMap((node) => (range.selectNode(node), [...range.getClientRects()].map(onPage)))
      .filter(hasArea);
  }

  function inkOf(element) {
    if (isField(element) && !element.value) {
      return element.placeholder ? css(element, "::placeholder") : null;
    }
    const showsValue = isField(element) || element.matches("select, input[type=submit]");
    return showsValue || linesOf(element).length ? css(element) : null;
  }

  // Text under a dialog's backdrop is dimmed on purpose.
  const veil = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find((e) => {
    const { width, height } = e.getBoundingClientRect();
    const isPainted = css(e).backgroundColor !== "rgba(0, 0, 0, 0)";
    const covers = width >= innerWidth - 20 && height >= innerHeight - 20;
    const floats = css(e).position === "fixed" && css(e).zIndex > 0;
    return e.matches(":modal") || (floats && isPainted && covers);
  });
  const isVeiled = (element) =>
    veil && !lineage(element).some((e) => e === veil || e.matches("[role$=dialog]"));

  async function pixelsOf(png) {
    const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const { data, width, height } = canvas.getImageData(0, 0, image.width, image.height);
    const at = (x, y) => data.slice((y * width + x) * 4, (y * width + x) * 4 + 3).join();
    return { at, box: [0, 0, width, height] };
  }

  // The colours behind the letters: at the pixels that change when text is made invisible.
  function behind(lines, withText, withoutText) {
    const found = [];
    for (const line of lines.slice(0, 8)) {
      const [left, top, right, bottom] = overlap(line, withText.box).map(Math.round);
      const stride = Math.ceil((right - left) / 120);
      for (let y = top + 1; y < bottom - 1; y += 2) {
        for (let x = left; x < right; x += stride) {
          if (withText.at(x, y) !== withoutText.at(x, y)) found.push(withoutText.at(x, y));
        }
      }
    }
    const stride = Math.ceil(found.length / 25);
    return found.filter((_, i) => i % stride === 0).map((pixel) => pixel.split(",").map(Number));
  }

  const isScrolledAway = (element) =>
    boxOf(element)[1] > MOST_HEIGHT ||
    lineage(element).some(
      (e) => /auto|scroll/.test(css(e).overflow) && !hasArea(overlap(boxOf(e), boxOf(element))),
    );

  function layerOf(element) {
    const { backgroundImage, backgroundColor, opacity } = css(element);
    return [backgroundImage === "none" ? backgroundColor : "an image", Number(opacity)];
  }

  function appearance(element) {
    const near = [
      ...lineage(element).slice(0, 4),
      ...[element.nextElementSibling, element.previousElementSibling, ...(element.labels ?? [])],
      ...[...element.querySelectorAll("*")].slice(0, 10),
    ];
    const look = (s) => [
      s.outlineStyle !== "none" &&
        s.outlineWidth !== "0px" &&
        !/, 0\)$/.test(s.outlineColor) &&
        s.outline,
      s.boxShadow,
      s.borderColor,
      s.borderWidth,
      s.background,
      s.color,
      s.textDecorationLine,
      s.fontWeight,
      s.opacity,
      s.transform,
      s.scale,
      s.filter,
      s.content,
      s.fill,
      s.stroke,
      s.inset,
    ];
    const pseudos = [null, "::before", "::after"];
    return near
      .filter(Boolean)
      .flatMap((e) => pseudos.map((p) => look(css(e, p))))
      .join();
  }

  return {
    extent() {
      restyle();
      const page = document.scrollingElement ?? document.documentElement;
      const width = Math.min(page.scrollWidth, innerWidth * 3);
      return { x: 0, y: 0, width, height: Math.min(page.scrollHeight, MOST_HEIGHT) };
    },

    hideText: () =>
      restyle("-webkit-text-fill-color: transparent !important; text-shadow: none !important"),

    async texts(images) {
      restyle();
      const [withText, withoutText] = await Promise.all(images.map(pixelsOf));
      const canvas = css(document.documentElement).colorScheme === "normal" ? "white" : "unknown";
      return shown.flatMap((element) => {
        const ink = element instanceof HTMLElement && !isOff(element) && inkOf(element);
        if (!ink || isVeiled(element)) return [];
        const lines = element.matches("input, textarea, select")
          ? [boxOf(element)]
          : linesOf(element);
        const layers = lineage(element).map(layerOf);
        const facts = {
          colour: ink.webkitTextFillColor,
          size: parseFloat(ink.fontSize),
          weight: Number(ink.fontWeight),
          isOutlined: ink.textShadow !== "none" || parseFloat(ink.webkitTextStrokeWidth) > 0,
          isScrolledAway: isScrolledAway(element),
          layers: [...layers, [canvas, 1]],
          behind: behind(lines, withText, withoutText),
        };
        return [describe(element, facts)];
      });
    },

    overflowing() {
      const page = document.scrollingElement ?? document.documentElement;
      const scrolls = (e) => !e.matches("html, body") && css(e).overflowX !== "visible";
      const reach = (e) =>
        Math.max(boxOf(e)[2], ...(scrolls(e) ? [] : linesOf(e).map((l) => l[2])));
      if (page.scrollWidth <= innerWidth + 1) return [];
      if ([page, document.body].some((e) => /hidden|clip/.test(css(e).overflowX))) return [];
      const wide = shown.filter(
        (e) =>
          reach(e) > innerWidth + 1 &&
          !lineage(parentOf(e)).some(scrolls) &&
          !lineage(e).some((a) => css(a).position === "fixed"),
      );
      const outermost = wide.filter((e) => !wide.includes(parentOf(e))).slice(0, 5);
      if (!outermost.length)
        return [describe(document.body, { by: page.scrollWidth - innerWidth })];
      return outermost.map((e) => describe(e, { by: Math.round(reach(e) - innerWidth) }));
    },

    clipped: () =>
      shown.flatMap((element) => {
        const lines = linesOf(element);
        const frame = lines.length && lineage(element).find((e) => css(e).overflow !== "visible");
        if (!frame || frame.matches("html, body") || !(element instanceof HTMLElement)) return [];
        const style = css(frame);
        if (style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none") return [];
        const box = boxOf(frame);
        const slack = parseFloat(css(element).fontSize) * 0.4; // a line's box outgrows its letters
        const isCut = ([left, top, right, bottom]) =>
          (/hidden|clip/.test(style.overflowX) && (right > box[2] + 2 || left < box[0] - 2)) ||
          (/hidden|clip/.test(style.overflowY) &&
            (bottom > box[3] + slack || top < box[1] - slack));
        // Text that is wholly out of its frame is put away, as a carousel's slides are.
        const isPartlyShown = lines.some((line) => hasArea(overlap(line, box)));
        return isPartlyShown && lines.some(isCut)
          ? [describe(element, { isOwn: frame === element })]
          : [];
      }),

    targets: () =>
      targets
        .filter((e) => hasArea(boxOf(e)) && !isVeiled(e))
        .map((element) => {
          const block = lineage(element).find((e) => css(e).display !== "inline");
          const inSentence =
            block !== element &&
            lineage(element.parentElement).some((e) => block.contains(e) && linesOf(e).length);
          const isNative =
            element.matches("input") && css(element).appearance !== "none" && !isField(element);
          return describe(element, { isExempt: inSentence || isNative });
        }),

    async withoutFocusRing() {
      const found = [];
      for (const element of targets) {
        document.activeElement?.blur();
        const before = appearance(element);
        element.focus({ preventScroll: true, focusVisible: true });
        if (element.tabIndex < 0 || !element.matches(":focus") || element.type === "range")
          continue;
        if (appearance(element) !== before) continue;
        await new Promise(requestAnimationFrame); // a framework may draw the ring a moment later
        if (appearance(element) === before)
          found.push(describe(element, { isField: isField(element) }));
      }
      document.activeElement?.blur();
      return found;
    },

    styles: () =>
      shown
        .filter((e) => e instanceof HTMLElement && !e.matches("[type=checkbox], [type=radio]"))
        .map((element) => {
          const style = element.computedStyleMap();
          const sides = ["top", "right", "bottom", "left"];
          const names = ["background-image", "box-shadow", "border-top-left-radius"];
          const isUnstyled = /inset|outset/.test(css(element).borderStyle); // a browser's own control
          if (!isUnstyled) names.push("background-color");
          if (inkOf(element)) names.push("color", "font-family", "font-size", "font-weight");
          for (const side of sides) {
            if (css(element)[`border-${side}-width`] !== "0px" && !isUnstyled) {
              names.push(`border-${side}-width`, `border-${side}-color`);
            }
          }
          // Space in `em` computes to fractions, which nobody chose.
          const space = [
            "row-gap",
            "column-gap",
            ...sides.flatMap((s) => [`margin-${s}`, `padding-${s}`]),
          ];
          const sizes = space
            .map((name) => style.get(name))
            .filter((s) => Number.isInteger(s.value));
          const declarations = names.map((name) => [name, String(style.get(name))]);
          return [element.localName, [...declarations, ["margin", sizes.join(" ")]]];
        }),

    outline(marks) {
      for (const {
        box: [left, top, right, bottom],
        label,
        colour,
      } of marks) {
        const frame = document.documentElement.appendChild(document.createElement("forge-mark"));
        const tag = frame.appendChild(document.createElement("forge-label"));
        frame.style.cssText = `position: absolute; z-index: 2147483647; left: ${left}px; top: ${top}px;
          width: ${right - left}px; height: ${bottom - top}px; outline: 2px solid ${colour};
          box-shadow: 0 0 0 3px #fff`;
        tag.style.cssText = `position: absolute; left: -2px; ${top < 16 ? "top" : "bottom"}: 100%;
          padding: 0 4px; font: bold 11px/15px sans-serif; white-space: nowrap; color: #fff;
          background: ${colour}`;
        tag.textContent = label;
        tag.hidden = !label;
      }
    },
  };
}
