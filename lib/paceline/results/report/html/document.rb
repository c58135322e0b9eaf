# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The file around the page: styles and scripts, all inline.
      class Document
        ASSETS = File.expand_path("assets", __dir__.to_s)
        WIDGETS = File.expand_path("widgets", __dir__.to_s)
        SCRIPTS = %w[page tooltips tables charts].freeze #: Array[String]
        LIBRARIES = %w[vega vega-lite].freeze #: Array[String]

        # The browser may fetch nothing. Vega needs eval to compile its expressions.
        POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; " \
          "style-src 'unsafe-inline'; img-src data: blob:"

        # @rbs @page: Page

        #: (Page) -> void
        def initialize(page)
          @page = page
        end

        #: () -> String
        def to_s
          <<~HTML
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="#{POLICY}">
            <link rel="icon" href="data:,">
            #{Markup.tag("title", @page.title)}
            <style>#{[read(ASSETS, "page.css"), *widget_styles].join("\n")}</style>
            </head>
            <body>
            #{@page.to_markup}
            #{scripts.map { |source| script_tag(source) }.join("\n")}
            </body>
            </html>
          HTML
        end

        private

        #: () -> Array[String]
        def widgets = @page.exhibits.filter_map(&:widget).uniq

        #: () -> Array[String]
        def widget_styles
          files = Dir.glob(widgets.map { |name| "#{name}.css" }, base: WIDGETS)
          files.map { |file| read(WIDGETS, file) }
        end

        #: (String) -> Array[String]
        def widget_scripts(name)
          files = ["#{name}.js", *Dir.glob("#{name}/*.js", base: WIDGETS)]
          files.map { |file| read(WIDGETS, file) }
        end

        #: (String) -> String
        def script_tag(source) = "<script>\n#{source.gsub("</script") { "<\\/script" }}</script>"

        #: () -> Array[String]
        def scripts
          [
            *libraries,
            *SCRIPTS.map { |name| read(ASSETS, "#{name}.js") },
            *widgets.flat_map { |name| widget_scripts(name) },
            "Paceline.start();\n"
          ]
        end

        # People share reports, so each library comes with its licence.
        #
        #: () -> Array[String]
        def libraries
          return [] unless @page.exhibits.any?(&:chart)

          home = Gem::Specification.find_by_name("vega").gem_dir
          LIBRARIES.map do |name|
            licence = read(home, "licenses/LICENSE-#{name}.txt")
            "/* #{name}\n#{licence}*/\n#{read(home, "vendor/assets/javascripts/#{name}.js")}"
          end
        end

        #: (String, String) -> String
        def read(dir, name) = File.read(File.join(dir, name), encoding: "UTF-8")
      end
    end
  end
end
