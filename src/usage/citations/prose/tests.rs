use super::*;
use crate::formats::text::Lines;

/// The passages between bars, with `#` before a heading and `^` before sources.
fn passages(source: &str) -> String {
    let prose = Prose::of(source);
    let show = |passage: &Passage| {
        let mark = match passage.role {
            Role::Heading => "#",
            Role::Sources => "^",
            _ => "",
        };
        format!("{mark}{}", prose.text[passage.span.clone()].trim())
    };
    prose.passages.iter().map(show).collect::<Vec<_>>().join("|")
}

#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(passages(source), *expected, "{source:?}");
        assert_eq!(passages(&source.replace('\n', "\r\n")), *expected, "{source:?} with CRLF");
    }
}

#[test]
fn html_reads_as_in_a_browser() {
    assert_read(&[
        ("<p>Low&nbsp;water, R&amp;D and dred&shy;ging</p>", "Low water, R&D and dredging"),
        ("<H2>Locks</H2><p>One</p><div>Two<br>three</div>", "#Locks|One|Two three"),
        ("<div>\nDraft < 3 m\nat <b>Ka</b>ub\n</div>", "Draft < 3 m at Kaub"),
        ("<table><tr><td>Kaub</td><td>41</td></tr><tr><td>Bonn</td></tr></table>", "Kaub 41|Bonn"),
        ("> <div\n> class=\"a\">Quoted</div>", "Quoted"),
        ("<p>Sources:</p><ul><li>Gauge</li></ul><p>More</p>", "^Sources:|^Gauge|More"),
        ("Up <del>gone</del><s>too</s> down", "Up down"),
        ("<del>\n\nGone\n\n</del>\n\nKept", "Kept"),
        ("<del>\n\nKept", "Kept"),
        ("The <script> tag\n\nKept\n\n```\n</script>\n```", "The|Kept"),
        ("<div><!-- a\n\nb --></div>\n\nKept", "Kept"),
        ("| A |\n|---|\n| <p>x</p><ul><li>y</li></ul> |", "#A|A: x y"),
    ]);
}

#[test]
fn indentation_is_code_only_where_nothing_else_explains_it() {
    assert_read(&[
        ("Text\n\n    code", "Text"),
        ("<Tabs>\n  <Tab a=\"1\">\n\n    One\n\n    ```\n    code\n    ```\n  </Tab>\n</Tabs>\n\n    code", "One"),
        ("<Note\n  kind=\"a\"\n>\n\n    One\n\n</Note>\n\n    code", "One"),
        ("<details>\n\n    One\n\n</details>", "One"),
        ("import Chart from './chart';\n\n    One", "One"),
        (
            "??? tip\n\n    One\n\n    === \"Tab\"\n\n        Two\n\nThree\n\n    code",
            "??? tip|One|=== \"Tab\"|Two|Three",
        ),
        ("```\n<div>\n```\n\n    code", ""),
    ]);
}

#[test]
fn comments_and_template_tags_are_not_text() {
    let comments = [
        "{/* x\n\nx */}",
        "{%- comment -%}\nx\n\nx\n{%- endcomment -%}",
        "{# x #}",
        "{{/* x */}}",
        "{{!-- x --}}",
        "{{< comment >}}x{{< /comment >}}",
        "{::comment}\nx\n{:/}",
        "%% x %%",
        "{% include x.html %}",
        "{% highlight sh %}\nx\n{% endhighlight %}",
    ];
    for comment in comments {
        assert_read(&[(&format!("One\n\n{comment}     Two"), "One|Two")]);
    }
    assert_read(&[
        ("One {/* x */} two", "One two"),
        ("{{< note >}}One{{< /note >}}", "One"),
        (
            "Open with `{% comment %}`, and close with `{% endcomment %}`",
            "Open with {% comment %}, and close with {% endcomment %}",
        ),
        ("{/* One\n\nTwo", "{/* One|Two"),
        ("Up 5%% and down 6%%", "Up 5%% and down 6%%"),
    ]);
}

#[test]
fn text_keeps_its_line_and_a_link_its_address() {
    let source =
        "---\na: b\n---\n{/* x\nx */} One\n<div>\n  Two\n  <a href='https://example.org/?a=1&amp;b'>Three</a>\n</div>";
    let prose = Prose::of(source);
    let line = |word| Lines::of(source).number_at(prose.source_offset(prose.text.find(word).unwrap()));
    assert_eq!(["One", "Two", "Three"].map(line), [5, 7, 8]);
    let (span, address) = &prose.links[0];
    assert_eq!((&prose.text[span.clone()], address.as_str()), ("Three", "https://example.org/?a=1&b"));
}
