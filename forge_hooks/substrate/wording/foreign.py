"""Enough of other human languages to tell a question, a reply and an empty request from a task.

A language that is not here is read as a task, which is the quiet answer. Stems match the start
of a word, or any place in a script that is written without spaces. Accents are ignored.
"""
# ruff: noqa: RUF001

from __future__ import annotations

from unicodedata import combining, normalize

UNSPACED = "\u2e80"  # Chinese, Japanese and Korean start here

SMALL_WORDS = """
    el la los las lo un una unos esto eso este esta ese que de del en al por favor para con y es
    se mas todo algo poco codigo no
    le les une des du ce ca cela ceci cette dans pour et est il elle ne pas plus tout peu s'il te
    vous plait stp svp moi qu'elle qu'il
    der die das den dem ein eine einen und ist nicht bitte mal zu mit fur von im auf dass alles
    etwas bisschen code
    o os e um uma isso isto nao da na em ai gli questo questa di che non favore
    het dit een niet van alsjeblieft bunu lutfen ini tolong to nie prosze
    это этот эту все всё не пожалуйста код тут здесь его так что то
    一下 这个 那个 帮我 帮忙 代码 一点 一些 请 把 它 这 吧 了 下 点 得 让 更 有
    これ それ ください 下さい お願い します して もっと コード を て 이거 좀 해줘 주세요 줘 코드
"""
INDEFINITE = "un una une ein eine einen um uma een"
ONTO = "a al au alla zu zur zum aan к"  # as in "add an argument to"
VAGUE = """
    arregl corrig corrij mejor haz funcion error fallo limpi optimi repar amelior marche
    fonctionn nettoi fais rends mieux meilleur bug mach besser verbesser beheb fehler geht
    funktioniert kaputt raum consert melhor arrum erro sistema aggiust miglior corregg maak beter
    napraw popraw dziala duzelt perbaiki problem schnell rapid veloc
    исправ почин улучш сдела лучше работа ошибк баг поправ оптимиз виправ быстр ускор
    修复 修改 修好 修 改进 改好 改 优化 问题 错误 不工作 不能用 不行 坏 好 弄 搞 快
    直し 修正 改善 良く よく 動かない 動きません バグ 速く 고쳐 수정 개선
"""
REPLIES = """
    si vale dale claro gracias sigue continua adelante perfecto oui merci continue vas-y d'accord
    ja nein danke weiter genau passt sim obrigado obrigada pode grazie avanti tak evet
    да нет спасибо продолжай давай дальше хорошо ок
    好的 继续 谢谢 可以 是的 对 はい いいえ 続け ありがとう 네 계속 감사
"""
QUESTIONS = """
    como donde cual porque explica explicame comment pourquoi quel quelle explique qu'est-ce wie
    wo warum welche wieso erklare erklar onde qual dove perche spiega hoe waar waarom jak gdzie
    dlaczego как где почему что зачем какой объясни
    什么 怎么 如何 哪 吗 解释 ですか ますか なぜ どこ 教えて 説明 어떻게 어디 설명
"""
CREATING = """
    anad agreg crea cree escrib implement nuev ajout ecri nouve fug hinzu erstell schreib neu
    adicion cria crie escrev novo nova aggiung scriv nuov voeg nieuw dodaj utworz stworz napisz
    ekle olustur tambah buat them tao
    добав созда напиш реализ нов додай створ
    加 新 创建 创 写 实现 生成 作成 作っ 実装 書い 추가 만들 생성 구현 작성 أضف أنشئ
"""
PROSE = """
    errata tippfehler coquille orthograph comentario commentaire kommentar commento docstring readme
    jsdoc опечат коммент докстринг 注释 错别字 拼写 文档 コメント 誤字 タイポ 오타 주석
"""
MECHANICAL = """
    traduc tradui traduz ubersetz renombr renomm benenn umbenenn renome rinomin hernoem version
    versao переимен переведи верси 重命名 改名 翻译 版本号 翻訳 名前 リネーム 이름 번역
"""
FAR_REACHING = """
    reescrib redisen reestructur migr arquitect architect architekt refond refont reecri
    restructur uberarbeit umbau reescrev riscriv riprogett asincron asynchron assincron concurren
    compatib kompatib deadlock neuschreib offentlich publique publica
    передел перепиш переработ перепроект архитект асинхрон совместим многопоточ миграц
    重构 重写 重新设计 架构 迁移 异步 并发 线程 死锁 兼容
    再設計 書き直 移行 非同期 互換 재설계 비동기
"""


def plain(text: str) -> str:
    """In lower case and without accents."""
    bare = (c for c in normalize("NFD", text.lower()) if c >= UNSPACED or not combining(c))
    return normalize("NFC", "".join(bare))


class Text:
    def __init__(self, words: list[str]) -> None:
        self.words = plain(" ".join(words)).split()

    @property
    def size(self) -> int:
        """About as many words as English would need."""
        return sum((len(word) + 1) // 2 if word >= UNSPACED else 1 for word in self.words)

    def count(self, entries: str) -> int:
        """How many of its words are among the space-separated `entries`."""
        return sum(map(set(plain(entries).split()).__contains__, self.words))

    def stems(self, entries: str) -> list[str]:
        """The stems among the space-separated `entries` that the text uses."""
        text = f" {' '.join(self.words)}"
        return [s for s in plain(entries).split() if (s if s >= UNSPACED else f" {s}") in text]

    def opens_with(self, entries: str) -> bool:
        unspaced = any(stem >= UNSPACED for stem in self.stems(entries))
        return unspaced or self.words[0] in plain(entries).split()

    def is_only(self, entries: str, *, inflected: bool) -> bool:
        """Whether it has one of these, and otherwise only small words."""
        own = plain(entries).split()
        small = plain(SMALL_WORDS).split()
        pieces = sorted((p for p in own + small if p >= UNSPACED), key=len, reverse=True)

        def is_covered(word: str) -> bool:
            for piece in pieces:
                word = word.replace(piece, "")
            return word in ("", *small, *own) or (inflected and word.startswith(tuple(own)))

        return bool(self.stems(entries)) and all(map(is_covered, self.words))
