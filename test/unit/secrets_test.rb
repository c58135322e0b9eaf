# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"

class SecretsTest < Minitest::Test
  include Properties

  def scrub(text, *known) = Paceline::Secrets.new({}).tap { |secrets| known.each { |value| secrets.add(value) } }.scrub(text)

  def test_a_known_value_is_masked_as_typed_encoded_and_inspected
    forall(G.printable_ascii_string(max: 12).map { |text| "Zq#{text}qZ" }) do |value|
      refute_match(/Zq|qZ/, scrub("#{value} #{URI.encode_www_form_component(value)} #{value.inspect}", value))
    end
  end

  def test_a_value_that_holds_another_is_masked_whole
    assert_equal "[secret]", scrub("hunter22-and-more", "hunter22", "hunter22-and-more")
  end

  def test_values_after_telling_names_are_masked
    [
      "GET /a?page=1&api_key=hunter22", '{"password"=>"hunter22"}', '{"token":"hunter22"}', "user%5Bpassword%5D=hunter22",
      "Cookie: a=1; sid=hunter22", "Authorization: Bearer hunter22", "postgres://me:hunter22@db/app", "next=/in?token=hunter22",
      "GET /a?ApiKey=hunter22", '{"AccessToken":"hunter22"}'
    ].each { |line| refute_includes scrub(line), "hunter22" }
  end

  def test_ordinary_text_stays
    ["GET /issues?page=2&keyword=monkey", "JWT::Token::Invalid", "CookieOverflow: too big",
      '"password"=>"[FILTERED]"'].each do |line|
      assert_equal line, scrub(line, "e")
    end
  end

  def test_secrets_of_the_environment_are_known
    secrets = Paceline::Secrets.new({"SECRET_KEY_BASE" => "abcdef123456", "PWD" => "/srv/my-app", "EDITOR" => "notepad++"})

    assert_equal "[secret] /srv/my-app notepad++", secrets.scrub("abcdef123456 /srv/my-app notepad++")
  end

  def test_broken_bytes_do_not_stop_it
    assert_equal "\uFFFD [secret]", scrub("\xFF sésame".b, "sésame")
  end

  def test_a_quoted_value_is_masked_to_its_closing_quote
    refute_match(/horse|battery/, Paceline::Secrets.new({}).scrub('{"password"=>"correct horse,battery"}'))
  end

  def test_a_known_value_is_masked_in_a_path_and_in_html
    secrets = Paceline::Secrets.new({}).tap { |known| known.add("open <sesame>") }

    refute_match(/sesame/, secrets.scrub("GET /in/open%20%3Csesame%3E gave open &lt;sesame&gt;"))
  end
end
