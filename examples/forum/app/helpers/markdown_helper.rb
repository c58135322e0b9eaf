# Renders untrusted Markdown: raw HTML is escaped, and images and links with unsafe schemes stay text.
module MarkdownHelper
  SAFETY = {escape_html: true, safe_links_only: true, no_images: true, link_attributes: {rel: "nofollow ugc"}}.freeze
  EXTENSIONS = {autolink: true, fenced_code_blocks: true, no_intra_emphasis: true, strikethrough: true, tables: true}.freeze

  def markdown(text)
    # A parser keeps state while it renders, so threads cannot share one.
    parser = Redcarpet::Markdown.new(Redcarpet::Render::HTML.new(SAFETY), EXTENSIONS)
    tag.div(parser.render(text).html_safe, class: "markdown")
  end
end
