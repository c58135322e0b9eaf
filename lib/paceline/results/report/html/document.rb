# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The file around the pages: styles and scripts, all inline.
      class Document
        ASSETS = File.expand_path("assets", __dir__.to_s)
        WIDGETS = File.expand_path("widgets", __dir__.to_s)
        SCRIPTS = %w[page tooltips tables charts].freeze #: Array[String]
        LIBRARIES = %w[vega vega-lite].freeze #: Array[String]

        # The browser itself sees to it that nothing is fetched. Vega compiles its expressions, hence eval.
        POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"

        # @rbs @pages: Array[Page]

        #: (Array[Page]) -> void
        def initialize(pages)
          @pages = pages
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
            #{Markup.tag("title", @pages.fetch(0).title)}
            <style>#{[read(ASSETS, "page.css"), *widget_styles].join("\n")}</style>
            </head>
            <body>
            #{@pages.map(&:to_markup).join("\n")}
            #{scripts.map { |source| "<script>\n#{source.gsub("</script", "<\\\\/script")}</script>" }.join("\n")}
            </body>
            </html>
          HTML
        end

        private

        #: () -> Array[Exhibit]
        def exhibits = @pages.flat_map(&:exhibits)

        #: () -> Array[String]
        def widgets = exhibits.filter_map(&:widget).uniq

        #: () -> Array[String]
        def widget_styles
          widgets.map { |name| "#{name}.css" }.select { |file| File.exist?(File.join(WIDGETS, file)) }.map { |file| read(WIDGETS, file) }
        end

        #: () -> Array[String]
        def scripts
          [
            *libraries,
            *SCRIPTS.map { |name| read(ASSETS, "#{name}.js") },
            *widgets.flat_map { |name| ["#{name}.js", *Dir.glob("#{name}/*.js", base: WIDGETS)] }.map { |file| read(WIDGETS, file) },
            "Paceline.start();\n"
          ]
        end

        # A report is passed on, so each library's licence goes with it.
        #
        #: () -> Array[String]
        def libraries
          return [] unless exhibits.any?(&:chart)

          home = Gem::Specification.find_by_name("vega").gem_dir
          LIBRARIES.map do |name|
            "/* #{name}\n#{read(home, "licenses/LICENSE-#{name}.txt")}*/\n#{read(home, "vendor/assets/javascripts/#{name}.js")}"
          end
        end

        #: (String, String) -> String
        def read(dir, name) = File.read(File.join(dir, name), encoding: "UTF-8")
      end
    end
  end
end
