module Authentication
  extend ActiveSupport::Concern

  included do
    before_action :restore_session, :require_sign_in
    helper_method :signed_in?
  end

  class_methods do
    def allow_guests(**options)
      skip_before_action :require_sign_in, **options
    end
  end

  private

  def signed_in? = Current.session.present?

  def restore_session
    id = cookies.signed[:session_id]
    Current.session = Session.find_by(id:) if id
  end

  def require_sign_in
    return if signed_in?

    session[:return_to] = request.fullpath if request.get?
    redirect_to new_session_path, status: :see_other
  end

  def sign_in(user)
    reset_session
    Current.session = user.sessions.create!(ip_address: request.remote_ip, user_agent: request.user_agent)
    cookies.signed.permanent[:session_id] = {value: Current.session.id, httponly: true, same_site: :lax}
  end

  def sign_out
    Current.session.destroy!
    cookies.delete(:session_id)
    reset_session
  end
end
