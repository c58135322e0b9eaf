class SessionsController < ApplicationController
  allow_guests only: %i[new create]

  def new
  end

  def create
    if (user = User.authenticate_by(login: params[:login].to_s, password: params[:password].to_s))
      destination = session[:return_to] || root_path
      sign_in user
      redirect_to destination, status: :see_other
    else
      flash.now[:alert] = "Wrong login or password."
      render :new, status: 422
    end
  end

  def destroy
    sign_out
    redirect_to root_path, status: :see_other
  end
end
